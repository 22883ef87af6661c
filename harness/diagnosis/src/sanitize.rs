//! Makes text from a cluster safe to save and to print.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

const MASK: &str = "REDACTED";

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// Credentials, each in the one group that matches. None can run past the end of a
/// JSON string, or start at one, which is what keeps JSON valid.
static CREDENTIALS: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    const NAME: &str = r"(?i-u:token|password|passwd|secret|credentials?|api[_-]?key|access[_-]?key|secret[_-]?key|private[_-]?key|key-data)";
    const BARE: &str = r#"'?([^\s"'\\,;&{\[<][^\s"'\\,;&]*)"#;
    // A quote before a space or any of `,:}]` may be a closing one.
    const QUOTED: &str =
        r#"(?:\\+"([^\s,:}\]"\\][^"\\\n]*)|"((?:[^\s,:}\]"\\]|\\.)(?:[^"\\\n]|\\.)*))"#;
    let variable = format!(r#"name\\*"?: *\\*"?[A-Za-z0-9_]*{NAME}"#);
    [
        regex(
            r"(eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*|(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_[A-Za-z0-9]{30,}|sha256~[A-Za-z0-9_-]{40,})",
        ),
        regex(r"(?:[Bb]earer|Authorization: Basic) +([A-Za-z0-9._~+/=-]{12,})"),
        regex(r#"://[^\s/:@"\\]+:([^\s/@"\\]+)@"#),
        regex(&format!(r#"(?:{NAME}|"auth)\\*"?[ \t]*[:=][ \t]*{QUOTED}"#)),
        // After a colon, only at the start of a line: "invalid token: expired" is prose.
        regex(&format!(
            r"(?m)(?:{NAME}=|--[a-z-]*(?:token|password) +|^[ \t-]*[A-Za-z0-9_.-]*{NAME}:[ \t]+){BARE}"
        )),
        // An environment variable, whose name and value are separate fields.
        regex(&format!(
            r#"{variable}\\*"?,?\s*\\*"?value\\*"?: *{QUOTED}"#
        )),
        regex(&format!(r#"{variable}\s+value: +([^\s"\\][^"\\\r\n]*)"#)),
    ]
});

static PRIVATE_KEY: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(PRIVATE KEY-----)((?:(?:\s|\\+[nr])+[A-Za-z0-9+/=]{4,})+)"));
static KEY_LINE: LazyLock<Regex> = LazyLock::new(|| regex(r"((?:\s|\\+[nr])+)[A-Za-z0-9+/=]+"));
static SECRET_KIND: LazyLock<Regex> = LazyLock::new(|| regex(r#"kind\\*"?: *\\*"?Secret"#));
static JSON_DATA: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?:"(?:data|stringData)": *\{(?:[^"}]|"(?:[^"\\]|\\.)*")*|\\"(?:data|stringData)\\": *\{[^}\n]*)\}"#,
    )
});
static JSON_VALUE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(": *")(?:[^"\\]|\\.)*(")"#));
static ESCAPED_VALUE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(\\": *\\")[^"\\]*(\\")"#));

/// Masks tokens, passwords, private keys and the data of Secrets.
///
/// JSON stays valid and no line is added or removed, so line numbers still hold.
/// In text that holds a Secret, every `data` map is masked.
///
/// ```
/// let line = "kubeadm join --token abcdef.0123456789abcdef";
/// assert_eq!(podmire_diagnosis::redact(line), "kubeadm join --token REDACTED");
/// ```
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    replace(&mut text, &PRIVATE_KEY, |key| {
        format!(
            "{}{}",
            &key[1],
            KEY_LINE.replace_all(&key[2], format!("${{1}}{MASK}"))
        )
    });
    if SECRET_KIND.is_match(&text) {
        replace(&mut text, &JSON_DATA, |data| {
            let value = if data[0].starts_with('"') {
                &JSON_VALUE
            } else {
                &ESCAPED_VALUE
            };
            value
                .replace_all(&data[0], format!("${{1}}{MASK}${{2}}"))
                .into_owned()
        });
        text = Cow::Owned(mask_yaml_data(&text));
    }
    for pattern in CREDENTIALS.iter() {
        replace(&mut text, pattern, |found| {
            let mut all = found[0].to_owned();
            let start = found.get(0).map_or(0, |all| all.start());
            let secret = found.iter().skip(1).flatten().next();
            if let Some(secret) = secret.filter(|it| !matches!(it.as_str(), "true" | "false")) {
                all.replace_range(secret.start() - start..secret.end() - start, MASK);
            }
            all
        });
    }
    text
}

fn replace(text: &mut Cow<'_, str>, pattern: &Regex, with: impl Fn(&Captures) -> String) {
    if let Cow::Owned(changed) = pattern.replace_all(text, |found: &Captures| with(found)) {
        *text = Cow::Owned(changed);
    }
}

fn mask_yaml_data(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut data_indent = None;
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        let indent = line.len() - line.trim_start().len();
        if !content.is_empty() && data_indent.is_some_and(|outer| indent > outer) {
            let value = content.split_once(": ").map_or(content, |(_, value)| value);
            let end = line.trim_end().len();
            let mask = if value.starts_with(['|', '>']) {
                value
            } else {
                MASK
            };
            masked.extend([&line[..end - value.len()], mask, &line[end..]]);
            continue;
        }
        if !content.is_empty() {
            data_indent = matches!(content, "data:" | "stringData:").then_some(indent);
        }
        masked.push_str(line);
    }
    masked
}

/// Removes colour codes and every control character but newline and tab, including
/// those that reverse the direction of text, and the two that XML and YAML forbid.
///
/// ```
/// assert_eq!(podmire_diagnosis::printable("\x1b[31mfailed\x1b[0m\x07\n"), "failed\n");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\x1b\[[0-9;?]*[A-Za-z]|[\p{Cc}\u{202a}-\u{202e}\u{2066}-\u{2069}\u{feff}\u{fffe}\u{ffff}--\n\t]",
        )
    });
    CONTROL.replace_all(text, "")
}
