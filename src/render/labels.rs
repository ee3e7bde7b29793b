//! Places the runs' labels in a plot, so that none overlap.

use indexmap::IndexMap;
use serde::Serialize;

/// From a point to the middle of its label, as a share of an axis.
const LABEL_OFFSET: f64 = 0.042;

/// Each as a share of its axis.
pub type Point = [f64; 2];

#[derive(Serialize)]
pub struct Label {
    /// Runs at one point share a label.
    numbers: Vec<usize>,
    at: Point,
    /// Whether it lies to the left of its point, and so grows that way.
    is_left: bool,
}

/// `runs` have each one's number and point.
pub fn labels(runs: impl Iterator<Item = (usize, Point)>) -> Vec<Label> {
    let mut points = IndexMap::<_, (Point, Vec<usize>)>::new();
    for (number, point) in runs {
        points.entry(point.map(f64::to_bits)).or_insert((point, Vec::new())).1.push(number);
    }
    let mut taken: Vec<_> = points.values().map(|(point, _)| *point).collect();
    let placed = points.into_values().map(|([x, y], numbers)| {
        let clearance = |at: &Point| {
            taken.iter().map(|other| (other[0] - at[0]).hypot(other[1] - at[1])).fold(LABEL_OFFSET, f64::min)
        };
        // Of corners with equal clearance the last wins, which is the upper right. The axis labels are left and below.
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
            .map(|[across, up]| [x + across * LABEL_OFFSET, y + up * LABEL_OFFSET]);
        let fits = |at: &Point| at[0] > 0.0 && at[1] > 0.0 && (at[0] < 1.0 || numbers.len() == 1);
        let at =
            corners.into_iter().filter(fits).max_by(|a, b| clearance(a).total_cmp(&clearance(b))).unwrap_or(corners[3]);
        taken.push(at);
        Label { numbers, at, is_left: at[0] < x }
    });
    placed.collect()
}
