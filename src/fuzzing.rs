//! The fuzzer's entry point. It exists only in builds by `cargo fuzz`.

use std::io::Write;
use std::sync::LazyLock;

use crate::corpus::Corpus;
use crate::domain::{Access, Conditions, Isolation, Key, PlaceRule, Side, SubmittedReport};
use crate::formats::ParseOptions;
use crate::scoring;
use crate::tasks::TaskSet;

static KEY: LazyLock<Key> = LazyLock::new(|| {
    let corpus = Corpus::open(None).unwrap();
    TaskSet::draw(Default::default(), &corpus, &corpus.names()[..1], 1, None, &Side::BOTH).unwrap().key
});

/// Reads `bytes` as `format` and as whatever they look like, and scores the result.
pub fn read_and_score(format: &str, bytes: &[u8]) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    for format in [Some(format.to_owned()), None] {
        let Ok(report) = (ParseOptions { format, ..ParseOptions::default() }).read_file(file.try_clone().unwrap())
        else {
            continue;
        };
        let conditions = Conditions {
            scanner: String::new(),
            scanner_version: None,
            task: KEY.task,
            access: Access::Both,
            isolation: Isolation::External,
            network: None,
            place: PlaceRule::Exact,
            languages: None,
            prompt: None,
            options: None,
            shard: None,
            edition_proved: None,
            read_budget: None,
        };
        let reports = [SubmittedReport { name: String::new(), owner: Some(KEY.tasks[0].id.clone()), report }];
        crate::render::scorecard(
            &scoring::score(&KEY, &reports, Default::default(), &Default::default(), conditions).unwrap(),
            true,
        );
    }
}

/// Applies `patch` to a small app. The difference that it makes must apply too.
pub fn apply_patch(patch: &str) {
    let mut files = crate::tree::Tree::default();
    files.put("app.py", "one\ntwo\n\none\r\nthree");
    if let Ok(patched) = crate::patches::apply(&files, patch)
        && patched != files
    {
        assert_eq!(crate::patches::apply(&files, &crate::patches::difference(&files, &patched)).unwrap(), patched);
    }
}
