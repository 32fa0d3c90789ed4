//! Finds the cycles among types.

/// The groups of nodes that lead to each other, each after every group that it leads to.
///
/// With `0 -> 1`, `1 -> 2` and `2 -> 1`, they are `{1, 2}` and then `{0}`. This is Kosaraju's
/// algorithm, without recursion, as a chain of types may be thousands long.
pub fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        for &to in targets {
            reversed[to].push(from);
        }
    }
    let mut seen = vec![false; edges.len()];
    let finished: Vec<_> =
        (0..edges.len()).rev().flat_map(|node| post_order(&reversed, node, &mut seen)).collect();
    seen.fill(false);
    let groups = finished.into_iter().rev().map(|node| post_order(edges, node, &mut seen));
    groups.filter(|group| !group.is_empty()).collect()
}

/// The nodes not yet seen that `start` leads to, each after those that were found through it.
fn post_order(edges: &[Vec<usize>], start: usize, seen: &mut [bool]) -> Vec<usize> {
    let (mut order, mut path) = (Vec::new(), Vec::new());
    if !std::mem::replace(&mut seen[start], true) {
        path.push((start, edges[start].iter()));
    }
    while let Some((node, targets)) = path.last_mut() {
        if let Some(&next) = targets.find(|next| !seen[**next]) {
            seen[next] = true;
            path.push((next, edges[next].iter()));
        } else {
            order.push(*node);
            path.pop();
        }
    }
    order
}
