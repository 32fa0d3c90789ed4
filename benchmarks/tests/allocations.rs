//! Counts the allocations of one small call, from building the request to holding the reply.

use benchmarks::measure::{call, request, runtime};
use benchmarks::peers;
use benchmarks::workloads::SMALL;

fn allocations(mut router: axum::Router) -> u64 {
    let runtime = runtime();
    let mut once = || assert_eq!(runtime.block_on(call(&mut router, request(&SMALL))).0, 200);
    once();
    allocation_counter::measure(once).count_total
}

#[test]
fn a_small_call_allocates_little() {
    let routers = [peers::callspec::router(), peers::axum::idiomatic(), peers::axum::bare()];
    let [ours, idiomatic, bare] = routers.map(allocations);
    println!(
        "allocations in a small call: callspec {ours}, idiomatic axum {idiomatic}, bare axum {bare}"
    );
    assert!(ours <= 20);
}
