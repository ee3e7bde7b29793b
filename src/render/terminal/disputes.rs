//! What `review` says of the file that it wrote.

use crate::runs::{DisputeKind, Disputes, ReviewFile};

pub fn disputes(disputes: &Disputes, file: &ReviewFile) -> String {
    let misses = disputes.all.iter().filter(|dispute| dispute.kind == DisputeKind::NearMiss).count();
    format!(
        "Wrote {}. Near misses: {misses}. Twins with a false positive: {}.\n\
         Accept or reject each there, then: {} --rescore\n",
        file.path.display(),
        disputes.all.len() - misses,
        file.command
    )
}
