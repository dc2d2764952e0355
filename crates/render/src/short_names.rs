//! What pages and posts call files.

use std::collections::HashMap;
use std::path::is_separator;

use trawl_engine::record::Record;

/// Names some files without their folders, but for those that tell two files of one name apart.
///
/// ```
/// use trawl_render::short_names::ShortNames;
///
/// let names = ShortNames::new(["../me/a.zip", "../me/old/b.txt", "../me/new/b.txt"]);
/// let sources = ["../me/a.zip/c.txt", "../me/old/b.txt", "../me/new/b.txt#2"];
/// assert_eq!(sources.map(|source| names.of(source)), ["a.zip/c.txt", "old/b.txt", "new/b.txt#2"]);
/// ```
#[derive(Default)]
pub struct ShortNames {
    /// How many bytes are left out of each path.
    cuts: HashMap<String, usize>,
}

/// Where the last name in a path begins.
fn name_start(path: &str) -> usize {
    path.trim_end_matches(is_separator).rfind(is_separator).map_or(0, |last| last + 1)
}

impl ShortNames {
    pub fn new(paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let paths: Vec<String> = paths.into_iter().map(Into::into).collect();
        // By a file's name, the folders that all files of that name are in.
        let mut common = HashMap::new();
        for path in &paths {
            let (folders, name) = path.split_at(name_start(path));
            let common = common.entry(name).or_insert(folders);
            while !folders.starts_with(*common) {
                *common = &common[..name_start(common)];
            }
        }
        let cut = |path: &String| (path.clone(), common[&path[name_start(path)..]].len());
        Self { cuts: paths.iter().map(cut).collect() }
    }

    /// One of the paths, or a source that begins with one, as that of a zip's member does.
    pub fn of<'a>(&self, source: &'a str) -> &'a str {
        let ends = source.rmatch_indices(['/', '#', ' ']).map(|(end, _)| end);
        let cut = [source.len()].into_iter().chain(ends).find_map(|end| self.cuts.get(&source[..end]));
        &source[cut.map_or_else(|| name_start(source), |&cut| cut)..]
    }

    /// Its file and line.
    pub fn place(&self, record: &Record) -> String {
        format!("{}:{}", self.of(&record.source), record.line)
    }
}
