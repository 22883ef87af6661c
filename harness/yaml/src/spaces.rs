//! Characters that look like a space and are none to YAML. They come with a paste from a page or a chat.

use crate::Place;

fn name(character: char) -> Option<String> {
    let words = match character {
        '\t' => "a tab",
        '\u{a0}' | '\u{202f}' | '\u{2007}' => "a no-break space",
        '\u{200b}' | '\u{2060}' => "a zero-width space",
        other if other.is_whitespace() && !other.is_ascii() => "a typographic space",
        _ => return None,
    };
    Some(format!("{words} (U+{:04X})", u32::from(character)))
}

/// The first in a line that stands where structure is: in its indentation, or after an indicator.
/// A tab does no harm once a key has come.
fn in_line(line: &str) -> Option<(usize, String)> {
    let (mut last, mut is_indentation) = (':', true);
    for (column, character) in (1..).zip(line.chars()) {
        match name(character) {
            Some(name) if is_indentation || character != '\t' && ":,{[".contains(last) => {
                return Some((column, name));
            }
            _ if character == '#' => break,
            None if character != ' ' => {
                is_indentation &= character == '-';
                last = character;
            }
            _ => {}
        }
    }
    None
}

/// The one that is most likely to blame for an error on this line, and its name. The parser may
/// notice a line late.
pub fn suspect(text: &str, line: usize) -> Option<(Place, String)> {
    [line, line.saturating_sub(1)].into_iter().find_map(|line| {
        let (column, name) = in_line(text.lines().nth(line.checked_sub(1)?)?)?;
        Some(((line, column), name))
    })
}
