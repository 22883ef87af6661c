//! Showing a run while it goes on.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::{note, say};
use crate::diagnosis::{printable, redact};
use crate::outcome::Outcome;
use crate::report::terminal::line;
use crate::runner::Progress;
use crate::scenario::Case;

/// On a terminal, a line for each case under way; elsewhere, a line for each step.
#[derive(Default)]
pub struct Live {
    all: MultiProgress,
    each: Mutex<BTreeMap<String, ProgressBar>>,
}

impl Progress for Live {
    fn doing(&self, case: &Case, what: &str) {
        let what = printable(&redact(what)).replace('\n', " ");
        if self.all.is_hidden() {
            return note(format_args!("{}: {what}", case.id));
        }
        let mut each = self.each.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = each.entry(case.id.clone()).or_insert_with(|| {
            let look = ProgressStyle::with_template(
                "{spinner} {elapsed:>4} {prefix:.bold} {wide_msg:.dim}",
            );
            let bar = self
                .all
                .add(ProgressBar::new_spinner().with_prefix(case.id.clone()));
            bar.set_style(look.unwrap_or_else(|_| ProgressStyle::default_spinner()));
            bar.enable_steady_tick(Duration::from_millis(200));
            bar
        });
        bar.set_message(what);
    }

    fn ended(&self, outcome: &Outcome) {
        let bar = self
            .each
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(&outcome.detail.id);
        bar.inspect(ProgressBar::finish_and_clear);
        self.all.suspend(|| say(line(outcome)));
    }
}
