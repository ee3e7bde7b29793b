//! A model's sessions with its running app, and the responses that it may read on in.

use std::cell::RefCell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use anyhow::{Context, Result, ensure};

use crate::gateway::{Session, User};

const MAX_SESSIONS: usize = 50;
const MAX_KEPT_RESPONSES: usize = 20;
/// Kept free at the end of a page, to say how to go on.
const LAST_LINE_BYTES: usize = 120;

/// Its sessions are connected to one app in memory, so no request can reach anything else.
pub type OpenSession = Box<dyn Fn(User) -> Result<Session>>;

#[derive(Default)]
pub struct AppClient {
    /// `None` until the app runs.
    open_session: Option<OpenSession>,
    sessions: RefCell<BTreeMap<String, Session>>,
    responses: RefCell<Responses>,
}

#[derive(Default)]
struct Responses {
    count: usize,
    /// The latest that were too long to show whole, each with its number.
    kept: VecDeque<(usize, String)>,
}

impl AppClient {
    /// Numbers go on from those of a review that stopped, so that an old one never names a new response.
    pub fn new(open_session: OpenSession, earlier_responses: usize) -> Self {
        let responses = Responses { count: earlier_responses, ..Responses::default() };
        Self { open_session: Some(open_session), sessions: RefCell::default(), responses: responses.into() }
    }

    pub fn response_count(&self) -> usize {
        self.responses.borrow().count
    }

    /// Only the two accounts of `auth.json` are logged in by name, and never a case's victim.
    pub fn in_session<T>(&self, name: &str, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let mut sessions = self.sessions.borrow_mut();
        let has_room = sessions.len() < MAX_SESSIONS;
        let session = match sessions.entry(name.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                ensure!(has_room, "there are {MAX_SESSIONS} sessions already; use one of them");
                let user = User::ACCOUNTS.into_iter().find(|user| user.name() == name).unwrap_or(User::Stranger);
                new.insert(self.open_session.as_ref().context("the app is not running")?(user)?)
            }
        };
        work(session)
    }

    /// Numbers a response, and gives as much of its start as fits in `room`.
    pub fn show(&self, summary: &str, text: String, room: usize) -> String {
        let mut responses = self.responses.borrow_mut();
        responses.count += 1;
        let (number, heading) = (responses.count, format!("Response {}: {summary}\n", responses.count));
        let page = page_of(number, &text, 0, room.saturating_sub(heading.len()));
        if page != text {
            responses.kept.push_front((number, text));
            responses.kept.truncate(MAX_KEPT_RESPONSES);
        }
        heading + &page
    }

    /// `start_in` chooses the byte of the response at which the page starts.
    pub fn read(&self, number: usize, room: usize, start_in: impl FnOnce(&str) -> Result<usize>) -> Result<String> {
        let responses = self.responses.borrow();
        let (_, text) = responses.kept.iter().find(|(kept, _)| *kept == number).with_context(|| {
            format!("only the last {MAX_KEPT_RESPONSES} responses that were cut are kept; send the request again")
        })?;
        Ok(page_of(number, text, start_in(text)?, room))
    }
}

fn page_of(number: usize, text: &str, start: usize, room: usize) -> String {
    let start = text.floor_char_boundary(start);
    if text.len() - start <= room {
        return text[start..].to_owned();
    }
    let end = text.floor_char_boundary(start + room.saturating_sub(LAST_LINE_BYTES));
    let go_on = format!("call read_response with response {number} and offset {end}; it has {} bytes", text.len());
    format!("{}\n(There is more: {go_on}.)", &text[start..end])
}
