//! `podmire bisect`.

use super::{Exit, sides};
use crate::cluster::stack::{Axis, CRIO};
use crate::proof::bisect::{self, Bisection, Conclusion, State};
use crate::proof::{Side, Tally, releases};
use crate::scenario::Case;
use crate::{Error, Result, cluster};

/// Find the two releases between which a scenario's result changes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  podmire bisect static-pod-busy-netns
  podmire bisect bug.yaml --component containerd --kubernetes 1.30
  git bisect run ./build-and-run.sh      over commits; see `podmire run --git-bisect`

Exit codes: 0 found, 1 the result does not change, 2 bad input, 3 inconclusive.")]
pub struct Arguments {
    /// Whose versions to go through
    #[arg(long, value_enum, default_value = "kubernetes")]
    component: Component,
    /// The oldest version to try
    #[arg(long, value_name = "VERSION")]
    from: Option<String>,
    /// The newest version to try
    #[arg(long, value_name = "VERSION")]
    to: Option<String>,
    /// Runs of each of the two versions at the boundary. They must all agree
    #[arg(long, value_name = "N", default_value = "3", value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    #[command(flatten)]
    shared: sides::Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Component {
    #[value(alias = "kubelet")]
    Kubernetes,
    #[value(alias = "engine")]
    Containerd,
    #[value(alias = "runtime")]
    Runc,
}

impl Arguments {
    /// The axis, and the versions on it, oldest first.
    fn versions(&self) -> Result<(Axis, Vec<&'static str>)> {
        let axis = match self.component {
            Component::Kubernetes => Axis::Kubernetes,
            Component::Containerd => Axis::Engine,
            Component::Runc => Axis::Runtime,
        };
        let mut all = axis.values();
        all.retain(|value| ![CRIO, "crun"].contains(value));
        let end = |given: &Option<String>, default: &'static str| {
            let version = given
                .as_ref()
                .map_or(Ok(default), |text| axis.resolve(text))
                .map_err(Error::input)?;
            let is_other = version == CRIO || version.starts_with("crun");
            if is_other {
                Err(Error::input(format!(
                    "`{version}` is none of {}",
                    all.join(", ")
                )))
            } else {
                Ok(version)
            }
        };
        let (from, to) = (end(&self.from, all[0])?, end(&self.to, all[all.len() - 1])?);
        if releases::order(from) >= releases::order(to) {
            return Err(Error::input(format!(
                "--from must be older than --to, and {from} is not older than {to}"
            )));
        }
        all.retain(|version| releases::lies_between(version, from, to));
        Ok((axis, [&[from], &all[..], &[to]].concat()))
    }

    pub(super) async fn run(self) -> Result<Exit> {
        let ((scenario, shared), (axis, versions)) = (self.shared.subject()?, self.versions()?);
        if shared.axes.contains_key(&axis) {
            return Err(Error::input(format!(
                "--{} fixes what is to be bisected; use --from and --to, or another --component",
                axis.name()
            )));
        }
        let side = |version: &str| {
            Side::new(
                version,
                &[format!("{}={version}", axis.name())],
                &scenario,
                &shared,
            )
        };
        let mut sides = versions
            .into_iter()
            .map(side)
            .collect::<Result<Vec<Side>>>()?;
        let mut recording = self.shared.begin()?;
        let mut run = async |sides: &mut [Side], cases: Vec<Case>| {
            let outcomes = recording.run(&cases).await;
            sides.iter_mut().for_each(|side| side.count(&outcomes));
        };
        let ended = loop {
            match bisect::state(
                &sides
                    .iter()
                    .map(|side| &side.tally)
                    .collect::<Vec<&Tally>>(),
            ) {
                State::Try(next) => {
                    let cases = next.iter().map(|at| sides[*at].case(1)).collect();
                    run(&mut sides, cases).await;
                }
                // The packaged versions are far apart, so the search goes on among those between.
                State::Between(older, newer) if newer == older + 1 => {
                    let (old, new) = (sides[older].name.clone(), sides[newer].name.clone());
                    let between =
                        cluster::blocking(move || Ok(releases::between(axis, &old, &new))).await?;
                    if between.is_empty() {
                        break State::Between(older, newer);
                    }
                    sides.splice(
                        newer..newer,
                        between
                            .iter()
                            .map(|version| side(version))
                            .collect::<Result<Vec<Side>>>()?,
                    );
                }
                ended => break ended,
            }
        };
        if let State::Between(older, newer) = ended {
            let again = (2..=self.repeat.into())
                .flat_map(|round| [older, newer].map(|at| sides[at].case(round)));
            let cases = again.collect();
            run(&mut sides, cases).await;
        }
        let bisection = Bisection::of(&scenario.name, sides, &ended);
        recording.conclude(&bisection.summary(), "bisect.json", &bisection)?;
        Ok(match bisection.conclusion {
            Conclusion::Found => Exit::Fine,
            Conclusion::NoChange => Exit::Found,
            Conclusion::Inconclusive => Exit::Inconclusive,
        })
    }
}
