//! What a scanner did on the running apps.

use crate::domain::{Capability, Scorecard};
use crate::render::figures::or_dash;
use crate::render::text_table::{labelled, table};
use crate::text::count;

pub fn capability(capability: &Capability, result: &Scorecard) -> String {
    let each = capability.requests_per_true_finding.map(|each| format!(", {each:.0} for each true finding"));
    let reached =
        capability.route_share.map_or("no routes".to_owned(), |share| format!("{:.0}% of routes", 100.0 * share));
    let (login, second) = (count(capability.tasks_with_login, "task"), capability.used_second_account);
    let mut lines = vec![
        ("Requests", format!("{}{}", capability.requests, each.unwrap_or_default())),
        ("Reached", format!("{reached}, at a mean crawl depth of {:.1}", capability.crawl_depth)),
        ("Logins", format!("on {} of {login} with a login; a second account on {second}", capability.logged_in)),
    ];
    let spent =
        |budget| format!("{budget} requests a task, exceeded on {} of {}", capability.over_budget, result.tasks.total);
    lines.extend(capability.serving.budget.map(|budget| ("Budget", spent(budget))));
    lines.extend(
        capability
            .serving
            .load
            .then(|| ("Load", format!("precision under load {}", or_dash(capability.precision_under_load)))),
    );
    let triggered = capability.first_trigger.iter().filter(|class| class.triggered > 0);
    let rows: Vec<_> = triggered
        .map(|class| {
            let requests = class.median_requests.map(|median| median.to_string()).unwrap_or_default();
            vec![
                class.class.clone(),
                format!("{} of {}", class.triggered, class.cases),
                requests,
                or_dash(class.median_seconds),
            ]
        })
        .collect();
    let headings = ["first trigger", ">triggered", ">median requests", ">median seconds"];
    labelled(&lines) + &if rows.is_empty() { String::new() } else { format!("\n{}", table(&headings, rows)) }
}
