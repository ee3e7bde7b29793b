//! The machine's processes, as Linux shows them in `/proc`. Elsewhere there appear to be none.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::sync::locked;

const TABLE_LIFETIME: Duration = Duration::from_millis(40);

#[derive(Clone, Copy)]
pub struct Running {
    pub id: i32,
    parent: i32,
    group: i32,
    pub threads: u64,
}

impl Running {
    fn read(id: i32) -> Option<Self> {
        // The name before the fields may hold any byte.
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let number = |place: usize| fields.get(place)?.parse::<i32>().ok();
        Some(Self { id, parent: number(1)?, group: number(2)?, threads: number(17)?.try_into().ok()? })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.id).into()
    }

    /// The bytes that it uses, apart from mapped files. Pages that it shares count in full.
    pub fn memory(&self) -> u64 {
        self.total("status", ["RssAnon", "RssShmem", "VmSwap"]).unwrap_or(0)
    }

    /// As `memory`, with each shared page divided among its users. It is slow to read.
    pub fn proportional_memory(&self) -> u64 {
        self.total("smaps_rollup", ["Pss_Anon", "Pss_Shmem", "SwapPss"]).unwrap_or_else(|| self.memory())
    }

    fn total(&self, file: &str, names: [&str; 3]) -> Option<u64> {
        let text = fs::read(self.path(file)).ok()?;
        let text = String::from_utf8_lossy(&text);
        let bytes = |name| Some(field(&text, name)?.strip_suffix(" kB")?.parse::<u64>().ok()? << 10);
        names.into_iter().map(bytes).sum()
    }
}

fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).map(str::trim)
}

pub struct ProcessTable(Vec<Running>);

impl ProcessTable {
    pub fn read() -> Self {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        Self(entries.filter_map(|entry| Running::read(entry.file_name().to_str()?.parse().ok()?)).collect())
    }

    /// One that was read a moment ago, so that many scans at once cost no more than one.
    pub fn recent() -> Arc<Self> {
        static LAST: Mutex<Option<(Instant, Arc<ProcessTable>)>> = Mutex::new(None);
        let mut last = locked(&LAST);
        last.take_if(|(read_at, _)| read_at.elapsed() > TABLE_LIFETIME);
        let (_, table) = last.get_or_insert_with(|| {
            let table = Arc::new(Self::read());
            (Instant::now(), table)
        });
        table.clone()
    }

    pub fn own_children(&self) -> Vec<i32> {
        let own = std::process::id().cast_signed();
        self.0.iter().filter(|process| process.parent == own).map(|process| process.id).collect()
    }

    /// The members of a process group and all their descendants, parents first.
    pub fn group_and_descendants(&self, group: i32) -> Vec<Running> {
        let (mut found, mut others): (Vec<Running>, Vec<_>) = self.0.iter().partition(|process| process.group == group);
        let mut next = 0;
        while let Some(parent) = found.get(next).map(|process| process.id) {
            found.extend(others.extract_if(.., |process| process.parent == parent));
            next += 1;
        }
        found
    }
}

/// Whether this process ignores `signal`, as under `nohup`. `None` where the system does not tell.
pub fn is_ignored(signal: i32) -> Option<bool> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    Some(u128::from_str_radix(field(&status, "SigIgn")?, 16).ok()? >> (signal - 1) & 1 == 1)
}
