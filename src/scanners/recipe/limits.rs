//! How much of the machine one scan may use.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The kernel refuses only this far above a limit. A scanner may hide a refusal and report a clean scan, so it is
/// stopped before it gets one.
const SPARE_PROCESSES: u64 = 1024;
const SPARE_SCRATCH_MEBIBYTES: u64 = 1024;

/// The most that one scan, or `prepare`, may use. A scan that passes a limit is stopped, and its task fails.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// MiB of memory, for all its processes together. Address space that is only reserved does not count.
    memory_mib: NonZeroU32,
    /// Processes and threads at one time.
    processes: NonZeroU32,
    /// MiB of output: the report, all else in the report's folder, and what it prints.
    output_mib: NonZeroU32,
    /// MiB of temporary files.
    scratch_mib: NonZeroU32,
}

#[derive(Clone, Copy)]
pub enum Resource {
    Memory,
    Processes,
    Output,
    Scratch,
}

impl Default for Limits {
    fn default() -> Self {
        let [memory_mib, processes, output_mib, scratch_mib] =
            [4096, 2048, 512, 2048].map(|most| NonZeroU32::new(most).expect("it is not zero"));
        Self { memory_mib, processes, output_mib, scratch_mib }
    }
}

impl Limits {
    /// In bytes, or in processes.
    pub fn most(&self, resource: Resource) -> u64 {
        let bytes = |mebibytes: NonZeroU32| u64::from(mebibytes.get()) << 20;
        match resource {
            Resource::Memory => bytes(self.memory_mib),
            Resource::Processes => self.processes.get().into(),
            Resource::Output => bytes(self.output_mib),
            Resource::Scratch => bytes(self.scratch_mib),
        }
    }

    pub fn kernel_processes(&self) -> u64 {
        self.most(Resource::Processes) + SPARE_PROCESSES
    }

    pub fn kernel_scratch_mebibytes(&self) -> u64 {
        u64::from(self.scratch_mib.get()) + SPARE_SCRATCH_MEBIBYTES
    }

    /// What a scanner that passed this limit did, and how to allow it.
    pub fn explain(&self, resource: Resource) -> (String, String) {
        let (did, field) = match resource {
            Resource::Memory => (format!("used more than {} MiB of memory", self.memory_mib), "memory_mib"),
            Resource::Processes => (format!("ran more than {} processes and threads", self.processes), "processes"),
            Resource::Output => (format!("wrote more than {} MiB of output", self.output_mib), "output_mib"),
            Resource::Scratch => {
                (format!("wrote more than {} MiB of temporary files", self.scratch_mib), "scratch_mib")
            }
        };
        (format!("the scanner {did}"), format!("raise `{field}` under `[limits]` in the recipe"))
    }
}
