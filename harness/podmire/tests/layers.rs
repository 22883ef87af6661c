//! Imports point one way: no crate has a cycle among its top-level modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

type Graph = BTreeMap<String, BTreeSet<String>>;

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

/// The first word of a path, or of each path in braces.
fn heads(token: &TokenTree) -> Vec<String> {
    let TokenTree::Group(group) = token else {
        return vec![token.to_string()];
    };
    let tokens: Vec<TokenTree> = group.stream().into_iter().collect();
    tokens
        .split(|token| is(token, ","))
        .filter_map(<[_]>::first)
        .flat_map(heads)
        .collect()
}

/// What code that is `depth` modules below its crate's root names in that root.
fn imports(code: TokenStream, depth: usize) -> Vec<String> {
    let (tokens, mut found) = (Vec::from_iter(code), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let rest = &tokens[at..];
        let climbs = rest
            .chunks(3)
            .take_while(|word| is(&word[0], "super"))
            .count();
        let length = if is(token, "crate") {
            3
        } else if climbs >= depth {
            3 * climbs
        } else {
            0
        };
        if length > 0 && rest.len() > length && is(&rest[length - 1], ":") {
            found.extend(heads(&rest[length]));
        }
        if let TokenTree::Group(group) = token {
            let is_module = at >= 2 && is(&tokens[at - 2], "mod");
            found.extend(imports(group.stream(), depth + usize::from(is_module)));
        }
    }
    found
}

fn graph(source: &Path) -> Graph {
    let (mut graph, mut exported) = (Graph::new(), BTreeMap::new());
    for file in walkdir::WalkDir::new(source) {
        let file = file.unwrap();
        if file
            .path()
            .extension()
            .is_none_or(|extension| extension != "rs")
        {
            continue;
        }
        let text = std::fs::read_to_string(file.path()).unwrap();
        let top = Path::new(
            file.path()
                .strip_prefix(source)
                .unwrap()
                .iter()
                .next()
                .unwrap(),
        );
        match top.file_stem().unwrap().to_str().unwrap() {
            // What the root passes on is still its module's.
            "lib" | "main" => {
                for line in text.split("pub use ").skip(1) {
                    let (module, names) = line
                        .split(';')
                        .next()
                        .unwrap()
                        .split_once("::")
                        .unwrap_or_default();
                    let names = names.split(|c: char| !c.is_alphanumeric() && c != '_');
                    exported.extend(names.map(|name| (name.to_owned(), module.to_owned())));
                }
            }
            module => graph
                .entry(module.to_owned())
                .or_default()
                .extend(imports(text.parse().unwrap(), file.depth())),
        }
    }
    let modules: BTreeSet<String> = graph.keys().cloned().collect();
    for (module, used) in &mut graph {
        let homes = used
            .iter()
            .map(|name| modules.get(name).or(exported.get(name)).unwrap_or(name));
        *used = homes
            .filter(|home| *home != module && modules.contains(*home))
            .cloned()
            .collect();
    }
    graph
}

/// What is left when the modules at either end of all imports are peeled off.
fn cycles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.retain(|module, used| {
            !used.is_empty() && before.values().any(|others| others.contains(module))
        });
        graph
            .values_mut()
            .for_each(|used| used.retain(|module| before.contains_key(module)));
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn no_crate_has_an_import_cycle() {
    let crates = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap();
    for folder in crates.map(|entry| entry.unwrap().path()) {
        let graph = graph(&folder.join("src"));
        assert!(graph.values().any(|used| !used.is_empty()), "{folder:?}");
        assert_eq!(cycles(graph), Graph::new(), "{folder:?}");
    }
}

#[test]
fn a_cycle_is_found_however_it_is_spelt() {
    let source = tempfile::tempdir().unwrap();
    std::fs::create_dir(source.path().join("c")).unwrap();
    for (file, code) in [
        ("lib.rs", "pub use a::{Thing};"),
        ("a.rs", "use crate::{b::B, d};"),
        ("b.rs", "fn f() { super::c::g() }"),
        ("c/deep.rs", "use super::super::Thing;"),
        ("d.rs", "mod tests { use super::a; }"),
    ] {
        std::fs::write(source.path().join(file), code).unwrap();
    }
    assert_eq!(
        Vec::from_iter(cycles(graph(source.path())).into_keys()),
        ["a", "b", "c"]
    );
}
