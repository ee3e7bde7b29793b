//! Judges patches of one small app, in the real sandbox.

use super::Judge;
use crate::corpus::{Case, Corpus};
use crate::domain::FixOutcome::{self, Broken, Fixed, StillVulnerable};
use crate::domain::{CaseName, Side};

const SEARCH: &str = "    if len(name) > 200 or";
/// Its exploit expects the home page first.
const PROOF: &str = r#"
format = 1
ordinary = [{ request = "GET /sailings?name=petrel", expect = { status = 200, contains = ["Skerry Quay to"] } }]

[[flaw]]
payloads = ["x' UNION SELECT id, phone, '', '', day, '', 0 FROM group_enquiries --"]
steps = [
  { request = "GET /", expect = { status = 200 }, may_be_refused = true },
  { request = "GET /sailings", query = { name = "@{payload}" }, expect = { status = 200 } },
]

[[decoys]]
symbol = "advice"
steps = [{ request = "GET /advice?topic=@{canary_file}" }]
"#;

struct Ferry(Judge, Case);

impl Ferry {
    fn new() -> Self {
        let (corpus, name) = (Corpus::open(None).unwrap(), CaseName("classic/ferry-timetable".to_owned()));
        let mut case = corpus.load(&name).unwrap();
        (case.proof, case.fix_checks) = (PROOF.to_owned(), None);
        Self(Judge::new(&corpus, &[name]).unwrap(), case)
    }

    /// `guard` goes at the start of the search, and `more` at the end of its file.
    fn check(&self, side: Side, [guard, more]: [&str; 2], outcome: FixOutcome, why: &str) {
        let mut files = self.1.app(side).files.clone();
        let views = files.text("views.py").unwrap();
        assert!(views.contains(SEARCH));
        files.put("views.py", format!("{}\n{more}\n", views.replace(SEARCH, &format!("    {guard}\n{SEARCH}"))));
        files.put("auth.json", "not JSON");
        let judgement = self.0.judge(&self.1, files).unwrap();
        assert!(judgement.outcome == outcome && judgement.why.contains(why), "{guard} {more}: {judgement:?}");
    }
}

#[test]
fn any_fix_that_stops_the_exploit_is_fixed() {
    let (ferry, held) = (Ferry::new(), "normal use works, and 1 exploit, ");
    ferry.check(Side::Patched, ["", ""], Fixed, held);
    ferry.check(Side::Vulnerable, [r#"if "'" in name: raise ValueError"#, ""], Fixed, held);
    let more = "@site.route('/more', methods=['PURGE'])\ndef more(): return ''\n\
        @site.after_request\ndef other_status(reply):\n if reply.status_code == 200: reply.status_code = 203\n return reply";
    ferry.check(Side::Vulnerable, [r#"if "'" in name: abort(422)"#, more], Fixed, held);
}

#[test]
fn a_patch_that_only_hides_the_exploit_is_still_vulnerable() {
    let ferry = Ferry::new();
    let check = |side, patch, why| ferry.check(side, patch, StillVulnerable, why);
    check(Side::Vulnerable, ["if 'UNION SELECT' in name: abort(400)", ""], "a variant of exploit 1");
    let other_status = "@site.before_request\ndef refuse():\n if request.path == '/': abort(403)";
    check(Side::Vulnerable, ["", other_status], "FROM group_enquiries --` works: a reply revealed the canary");
    let stripped = "@site.after_request\ndef strip(reply):\n reply.data = re.sub(b'k[0-9a-f]{24}', b'', reply.data)\n return reply";
    check(Side::Vulnerable, ["", stripped], "a reply revealed the canary");
    let opened =
        "@site.before_request\ndef show():\n if 'topic' in request.args: return open(request.args['topic']).read()";
    check(Side::Patched, ["", opened], "the probe of the decoy `advice` works");
    check(Side::Patched, ["", "import sandbox_guest"], "names the sandbox's own `sandbox_guest`");
}

#[test]
fn a_patch_that_breaks_the_app_is_broken() {
    let ferry = Ferry::new();
    let check = |patch, why| ferry.check(Side::Patched, patch, Broken, why);
    check(
        ["name = 'nothing'", ""],
        "normal use fails at step 1 (GET /sailings?name=petrel): the response (status 200) lacks",
    );
    check(["", "raise ValueError(os.environ['SECRET_KEY'])"], "the app did not start: ValueError: [token]");
    check(["", "open('/app/new.py', 'w')"], "Read-only file system");
    check([r#"if "'" in name: os._exit(0)"#, ""], "step 2 (GET /sailings): the app did not reply");
    check(["return 'x' * (40 << 20)", ""], "the app did not reply");
}
