//! Sends a review request, with retries. Requests share rate limits and what the server is known to support.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use backon::{BackoffBuilder, ExponentialBuilder};
use ureq::http::HeaderMap;
use ureq::tls::{RootCerts, TlsConfig};

use super::anthropic::is_broken_stream;
use super::conversation::Conversation;
use super::endpoint::ApiEndpoint;
use super::error_reply;
use super::error_reply::ErrorAction;
use super::provider::{Dialect, Model, NoAnswer};
use crate::error::advise;
use crate::sync::locked;
use crate::text::count;
use crate::{progress, stored};

const MIN_BACKOFF: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(30);
/// A provider that asks for more than this is waiting for a quota to reset, so the run should be resumed later.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(15 * 60);
const MAX_REPLY_BYTES: u64 = 64 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The body of a successful response, with any API key redacted.
pub struct RawReply {
    pub body: String,
    /// Whether the server accepted the JSON schema.
    pub by_schema: bool,
}

pub enum RequestOutcome {
    Replied(RawReply),
    NoAnswer(NoAnswer),
    TimedOut,
    Unavailable(String),
    /// Another request has stopped the run.
    Abandoned,
}

pub struct ModelClient<'a> {
    model: &'a Model,
    endpoint: ApiEndpoint,
    agent: ureq::Agent,
    retries: u32,
    dialect: Mutex<Dialect>,
    /// When one request is told to wait, all do.
    not_before: Mutex<Instant>,
    was_reached: AtomicBool,
    is_stopped: AtomicBool,
}

impl<'a> ModelClient<'a> {
    pub fn new(model: &'a Model, timeout: Duration, retries: u32) -> Result<Self> {
        let endpoint = ApiEndpoint::of(model.provider)?;
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            // A redirect could leak the API key to another host.
            .max_redirects(0)
            .proxy(ureq::Proxy::try_from_env().filter(|_| !endpoint.is_loopback()))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("proofmark/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_global(Some(timeout));
        Ok(Self {
            model,
            endpoint,
            agent: config.build().into(),
            retries,
            dialect: Mutex::new(Dialect { schema: true, completion_limit: true }),
            not_before: Mutex::new(Instant::now()),
            was_reached: false.into(),
            is_stopped: false.into(),
        })
    }

    /// An error stops the run, and with it the requests that wait their turn.
    pub fn ask(&self, conversation: &Conversation) -> Result<RequestOutcome> {
        self.ask_with_retries(conversation).inspect_err(|_| self.is_stopped.store(true, Ordering::Relaxed))
    }

    fn ask_with_retries(&self, conversation: &Conversation) -> Result<RequestOutcome> {
        let mut dialect = *locked(&self.dialect);
        let (mut failures, mut timeouts, mut resume, mut first_error) = (0, 0, Instant::now(), None);
        let backoff = ExponentialBuilder::new().with_min_delay(MIN_BACKOFF).with_max_delay(MAX_BACKOFF);
        // Only the delays come from `backon`: the waiting is shared with the other requests, and ends when one of them
        // stops the run.
        let mut delays = backoff.with_max_times(self.retries as usize).build();
        loop {
            if !self.wait_until(resume) {
                return Ok(RequestOutcome::Abandoned);
            }
            let (failure, retry_after) = match self.post(conversation, dialect) {
                Ok((200..300, _, body)) if is_broken_stream(&body) => ("the stream broke off".to_owned(), None),
                Ok((200..300, _, body)) => {
                    self.remember(dialect);
                    return Ok(RequestOutcome::Replied(RawReply { body, by_schema: dialect.schema }));
                }
                Ok((status, headers, body)) => {
                    let message = error_reply::message(status, &body);
                    match error_reply::classify(status, &headers, &body) {
                        ErrorAction::Retry(wait) if wait.is_none_or(|wait| wait <= MAX_RETRY_AFTER) => (message, wait),
                        ErrorAction::FailTask(no_answer) => return Ok(RequestOutcome::NoAnswer(no_answer)),
                        ErrorAction::GiveUp => return Ok(RequestOutcome::Unavailable(message)),
                        ErrorAction::StopRun | ErrorAction::Retry(_) => return Err(self.fatal_error(status, &message)),
                        ErrorAction::Downgrade => {
                            let first = first_error.get_or_insert_with(|| message.clone());
                            let both = if *first == message { message } else { format!("{first}; and then {message}") };
                            dialect =
                                fallback_dialect(dialect, &body).ok_or_else(|| self.fatal_error(status, &both))?;
                            continue;
                        }
                    }
                }
                // The provider may charge for a reply that came too late, so a timeout is retried only once.
                Err(ureq::Error::Timeout(phase)) if phase != ureq::Timeout::Connect => {
                    timeouts += 1;
                    if timeouts > self.retries.min(1) {
                        return Ok(RequestOutcome::TimedOut);
                    }
                    continue;
                }
                Err(error) if failures >= self.retries.min(2) && self.is_unreachable(&error) => {
                    let cause = format!("cannot reach {}: {}", self.endpoint.display_url(), self.redacted(&error));
                    return Err(advise(
                        cause,
                        format!("check {} and that the server runs", self.model.provider.base_variable),
                    ));
                }
                Err(error) => (format!("the connection failed: {}", self.redacted(&error)), None),
            };
            let Some(delay) = delays.next() else {
                let attempts = count(failures as usize + 1, "attempt");
                return Ok(RequestOutcome::Unavailable(format!("{failure} (after {attempts})")));
            };
            resume = Instant::now() + retry_after.unwrap_or(delay);
            if let Some(wait) = retry_after {
                let mut shared = locked(&self.not_before);
                if wait >= MAX_BACKOFF && resume > *shared + MAX_BACKOFF / 2 {
                    progress::note(&format!("Waiting {} s, as the provider asks ({failure})", wait.as_secs()));
                }
                *shared = resume.max(*shared);
            }
            failures += 1;
        }
    }

    /// False when the run has been stopped meanwhile.
    fn wait_until(&self, resume: Instant) -> bool {
        while !self.is_stopped.load(Ordering::Relaxed) {
            let Some(left) = resume.max(*locked(&self.not_before)).checked_duration_since(Instant::now()) else {
                return true;
            };
            std::thread::sleep(left.min(POLL_INTERVAL));
        }
        false
    }

    fn post(&self, conversation: &Conversation, dialect: Dialect) -> Result<(u16, HeaderMap, String), ureq::Error> {
        let request = self.agent.post(self.endpoint.url.as_str()).content_type("application/json");
        let request = self.endpoint.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (head, mut body) = request.send(self.model.request(conversation, dialect).to_string())?.into_parts();
        self.was_reached.store(true, Ordering::Relaxed);
        let body = stored::decode(&body.with_config().limit(MAX_REPLY_BYTES).read_to_vec()?);
        Ok((head.status.as_u16(), head.headers, self.redacted(&body)))
    }

    pub fn redacted(&self, text: &impl ToString) -> String {
        self.endpoint.secrets.redact(&text.to_string())
    }

    /// A server that accepts the connection and then drops it is reachable.
    fn is_unreachable(&self, error: &ureq::Error) -> bool {
        use std::io::ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset, UnexpectedEof};
        match error {
            ureq::Error::Io(error) if error.kind() == ConnectionRefused => true,
            ureq::Error::Io(error) if [BrokenPipe, ConnectionReset, UnexpectedEof].contains(&error.kind()) => false,
            ureq::Error::Protocol(_) => false,
            _ => !self.was_reached.load(Ordering::Relaxed),
        }
    }

    fn remember(&self, worked: Dialect) {
        let mut known = locked(&self.dialect);
        known.schema &= worked.schema;
        known.completion_limit &= worked.completion_limit;
    }

    fn fatal_error(&self, status: u16, message: &str) -> anyhow::Error {
        let provider = self.model.provider;
        let next = match status {
            401 | 403 => format!("check {}", provider.keys[0].0),
            300..400 | 404 | 405 => {
                format!("check the model's name, and that {} is like {}", provider.base_variable, provider.default_base)
            }
            400 | 422 | 500 | 501 => "check the model's name and your options".to_owned(),
            _ => "check your account's credit and limits".to_owned(),
        };
        let cause = format!("{} refused {} with {message}", self.endpoint.display_url(), self.model.title());
        advise(cause, format!("{next}. The same command then resumes"))
    }
}

/// Drops one more request feature. Error messages vary by server, so the schema is dropped whatever the message says.
fn fallback_dialect(dialect: Dialect, error_body: &str) -> Option<Dialect> {
    if dialect.completion_limit && error_body.contains("max_completion_tokens") {
        return Some(Dialect { completion_limit: false, ..dialect });
    }
    dialect.schema.then_some(Dialect { schema: false, ..dialect })
}
