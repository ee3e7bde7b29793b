//! The tools with which a model reads a task. They work on its files in memory, so no argument reaches the disk.

mod list_files;
mod read_file;
mod search_files;
mod task_files;
mod tool;
mod toolbox;

pub use tool::{ToolCall, ToolResult, ToolSpec};
pub use toolbox::{CALL_BYTES, Toolbox};
