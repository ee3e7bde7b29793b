//! The tools with which a model reads a task and tests its app. Both are reached in memory, so no argument reaches the
//! disk or the network.

mod app_client;
mod http_request;
mod list_files;
mod read_file;
mod read_response;
mod search_files;
mod task_files;
mod tool;
mod toolbox;

pub use app_client::OpenSession;
pub use tool::{ToolCall, ToolResult, ToolSpec};
pub use toolbox::{CALL_BYTES, Toolbox};
