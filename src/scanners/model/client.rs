//! Sends one review request until it has an outcome, and shares what it learns of the server with the other requests.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use backon::{BackoffBuilder, ExponentialBuilder};
use ureq::http::HeaderMap;
use ureq::tls::{RootCerts, TlsConfig};

use super::anthropic::is_broken_stream;
use super::endpoint::ApiEndpoint;
use super::error_reply;
use super::error_reply::Meaning;
use super::provider::{Dialect, Model, NoAnswer};
use crate::error::advise;
use crate::sync::locked;
use crate::text::count;
use crate::{progress, stored};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A provider that asks for more than this has a quota to renew, and the run is better resumed later.
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
const LONGEST_REPLY: u64 = 64 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A body that came with success, with any key blanked out.
pub struct RawReply {
    pub body: String,
    /// Whether the server took the schema.
    pub by_schema: bool,
}

pub enum RequestOutcome {
    Replied(RawReply),
    Short(NoAnswer),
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
            // A redirect could take the key to another host.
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
    pub fn ask(&self, prompt: &str) -> Result<RequestOutcome> {
        self.keep_asking(prompt).inspect_err(|_| self.is_stopped.store(true, Ordering::Relaxed))
    }

    fn keep_asking(&self, prompt: &str) -> Result<RequestOutcome> {
        let mut dialect = *locked(&self.dialect);
        let (mut failures, mut stalls, mut resume, mut complaint) = (0, 0, Instant::now(), None);
        let backoff = ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(LONGEST_PAUSE);
        // Only its pauses: the waiting is shared with the other requests, and ends when one of them stops the run.
        let mut pauses = backoff.with_max_times(self.retries as usize).build();
        loop {
            if !self.wait_until(resume) {
                return Ok(RequestOutcome::Abandoned);
            }
            let (failure, asked_wait) = match self.post(prompt, dialect) {
                Ok((200..300, _, body)) if is_broken_stream(&body) => ("the stream broke off".to_owned(), None),
                Ok((200..300, _, body)) => {
                    self.remember(dialect);
                    return Ok(RequestOutcome::Replied(RawReply { body, by_schema: dialect.schema }));
                }
                Ok((status, headers, body)) => {
                    let message = error_reply::message(status, &body);
                    match error_reply::meaning(status, &headers, &body) {
                        Meaning::TryAgain(wait) if wait.is_none_or(|wait| wait <= LONGEST_WAIT) => (message, wait),
                        Meaning::TaskFails(shortfall) => return Ok(RequestOutcome::Short(shortfall)),
                        Meaning::GiveUp => return Ok(RequestOutcome::Unavailable(message)),
                        Meaning::Stop | Meaning::TryAgain(_) => return Err(self.stop(status, &message)),
                        Meaning::NotUnderstood => {
                            let first = complaint.get_or_insert_with(|| message.clone());
                            let both = if *first == message { message } else { format!("{first}; and then {message}") };
                            dialect = plainer(dialect, &body).ok_or_else(|| self.stop(status, &both))?;
                            continue;
                        }
                    }
                }
                // The provider may charge for a reply that came too late, so a stall gets one more try.
                Err(ureq::Error::Timeout(scan_folder)) if scan_folder != ureq::Timeout::Connect => {
                    stalls += 1;
                    if stalls > self.retries.min(1) {
                        return Ok(RequestOutcome::TimedOut);
                    }
                    continue;
                }
                Err(error) if failures >= self.retries.min(2) && self.is_not_there(&error) => {
                    let cause = format!("cannot reach {}: {}", self.endpoint.shown(), self.blanked(&error));
                    return Err(advise(
                        cause,
                        format!("check {} and that the server runs", self.model.provider.base_variable),
                    ));
                }
                Err(error) => (format!("the connection failed: {}", self.blanked(&error)), None),
            };
            let Some(pause) = pauses.next() else {
                let attempts = count(failures as usize + 1, "attempt");
                return Ok(RequestOutcome::Unavailable(format!("{failure} (after {attempts})")));
            };
            resume = Instant::now() + asked_wait.unwrap_or(pause);
            if let Some(wait) = asked_wait {
                let mut shared = locked(&self.not_before);
                if wait >= LONGEST_PAUSE && resume > *shared + LONGEST_PAUSE / 2 {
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

    fn post(&self, prompt: &str, dialect: Dialect) -> Result<(u16, HeaderMap, String), ureq::Error> {
        let request = self.agent.post(self.endpoint.url.as_str()).content_type("application/json");
        let request = self.endpoint.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (head, mut body) = request.send(self.model.request(prompt, dialect).to_string())?.into_parts();
        self.was_reached.store(true, Ordering::Relaxed);
        let body = stored::decode(&body.with_config().limit(LONGEST_REPLY).read_to_vec()?);
        Ok((head.status.as_u16(), head.headers, self.blanked(&body)))
    }

    fn blanked(&self, text: &impl ToString) -> String {
        self.endpoint.secrets.blank(&text.to_string())
    }

    /// A server that takes the connection and then drops it is there.
    fn is_not_there(&self, error: &ureq::Error) -> bool {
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

    fn stop(&self, status: u16, message: &str) -> anyhow::Error {
        let provider = self.model.provider;
        let next = match status {
            401 | 403 => format!("check {}", provider.keys[0].0),
            300..400 | 404 | 405 => {
                format!("check the model's name, and that {} is like {}", provider.base_variable, provider.default_base)
            }
            400 | 422 | 500 | 501 => "check the model's name and your options".to_owned(),
            _ => "check your account's credit and limits".to_owned(),
        };
        let cause = format!("{} refused {} with {message}", self.endpoint.shown(), self.model.title());
        advise(cause, format!("{next}. The same command then resumes"))
    }
}

/// The next thing to do without. Servers word their complaints freely, so the schema goes whatever they say.
fn plainer(dialect: Dialect, complaint: &str) -> Option<Dialect> {
    if dialect.completion_limit && complaint.contains("max_completion_tokens") {
        return Some(Dialect { completion_limit: false, ..dialect });
    }
    dialect.schema.then_some(Dialect { schema: false, ..dialect })
}
