//! Choosing pods by their labels, as `kubectl --selector` does.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Terms joined by commas, all of which must hold.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Selector(Vec<Term>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Term {
    key: String,
    /// With none, any value will do.
    value: Option<String>,
    negated: bool,
}

impl Term {
    fn parse(text: &str) -> Option<Self> {
        let compared = ["!=", "==", "="].into_iter().find_map(|operator| {
            let (key, value) = text.split_once(operator)?;
            Some((key.trim(), Some(value.trim()), operator == "!="))
        });
        let absent = text.strip_prefix('!').map(|key| (key.trim(), None, true));
        let (key, value, negated) = compared.or(absent).unwrap_or((text, None, false));
        let is_plain = |word: &str| {
            word.chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
        };
        (!key.is_empty() && is_plain(key) && value.is_none_or(is_plain)).then(|| Self {
            key: key.to_owned(),
            value: value.map(str::to_owned),
            negated,
        })
    }
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let terms = text.split(',').map(|term| Term::parse(term.trim()));
        terms.collect::<Option<Vec<Term>>>().map(Self).ok_or(format!(
            "`{text}` is no selector; give `key=value`, `key!=value`, `key` or `!key`, joined by commas"
        ))
    }
}

impl Selector {
    /// Whether a pod with these labels is chosen.
    pub fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        self.0.iter().all(|term| {
            let fits = |has: &String| term.value.as_ref().is_none_or(|value| value == has);
            labels.get(&term.key).is_some_and(fits) != term.negated
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chooses(text: &str) -> Option<bool> {
        let labels = [("app".to_owned(), "web".to_owned())].into();
        Some(Selector::try_from(text.to_owned()).ok()?.matches(&labels))
    }

    #[test]
    fn terms_mean_what_they_do_to_kubectl() {
        for text in [
            "app",
            "app=web",
            "app == web",
            "app!=db",
            "tier!=a",
            "!tier, app",
        ] {
            assert_eq!(chooses(text), Some(true), "{text}");
        }
        for text in ["!app", "app=db", "app=", "app!=web", "app,example.com/tier"] {
            assert_eq!(chooses(text), Some(false), "{text}");
        }
    }

    #[test]
    fn what_could_match_no_pod_is_refused() {
        for text in [
            "",
            "app,",
            "=web",
            "app in (web)",
            "app=web*",
            "app: web",
            "!app=web",
        ] {
            assert_eq!(chooses(text), None, "{text}");
        }
    }
}
