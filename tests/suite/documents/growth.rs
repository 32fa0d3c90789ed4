//! Documents, tools and `mount` grow with the number of types, however the types share each other.

#![allow(dead_code, non_camel_case_types)]

use axum::Router;
use callspec::{Options, Spec, route};
use support::http::{get, post};

const MEGABYTE: usize = 1 << 20;

macro_rules! node {
    ($name:ident { $($field:ident: $type:ty),* }) => {
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $name { $($field: Option<Box<$type>>),* }
    };
}

/// Each struct refers to the three before it.
macro_rules! web {
    ($a:ident $b:ident $c:ident) => {};
    ($a:ident $b:ident $c:ident $next:ident $($more:ident)*) => {
        node!($next { a: $a, b: $b, c: $c });
        web!($b $c $next $($more)*);
    };
}

/// Each struct holds the one before it twice.
macro_rules! tower {
    ($top:ident) => {};
    ($below:ident $next:ident $($more:ident)*) => {
        node!($next { left: $below, right: $below });
        tower!($next $($more)*);
    };
}

/// Each route sends its input back.
macro_rules! echoes {
    ($module:ident $(, $option:ident)?; $($route:ident: $type:ty,)*) => {
        #[callspec::group(auth = none $(, $option)?)]
        mod $module {
            use super::*;
            $(#[route] pub fn $route(input: $type) -> Result<$type, _> { Ok(input) })*
        }
    };
}

web! {
    u8 u16 u32 W1 W2 W3 W4 W5 W6 W7 W8 W9 W10 W11 W12 W13 W14 W15 W16 W17 W18 W19 W20 W21 W22 W23
    W24 W25 W26 W27 W28 W29 W30 W31 W32 W33 W34 W35 W36 W37 W38 W39 W40 W41 W42 W43 W44 W45 W46
    W47 W48 W49 W50 W51 W52 W53 W54 W55 W56 W57 W58 W59 W60
}

tower! { u8 T1 T2 T3 T4 T5 T6 T7 T8 T9 T10 T11 T12 T13 T14 T15 T16 T17 T18 T19 T20 }

echoes! {
    web;
    r0: W60, r1: W59, r2: W58, r3: W57, r4: W56, r5: W55, r6: W54, r7: W53, r8: W52, r9: W51,
    r10: W50, r11: W49, r12: W48, r13: W47, r14: W46, r15: W45, r16: W44, r17: W43, r18: W42,
    r19: W41, r20: W40, r21: W39, r22: W38, r23: W37, r24: W36, r25: W35, r26: W34, r27: W33,
    r28: W32, r29: W31, r30: W30, r31: W29, r32: W28, r33: W27, r34: W26, r35: W25, r36: W24,
    r37: W23, r38: W22, r39: W21, r40: W20, r41: W19, r42: W18, r43: W17, r44: W16, r45: W15,
    r46: W14, r47: W13, r48: W12, r49: W11, r50: W10, r51: W9, r52: W8, r53: W7, r54: W6, r55: W5,
    r56: W4, r57: W3, r58: W2, r59: W1, r60: W60, r61: W59, r62: W58, r63: W57, r64: W56,
    r65: W55, r66: W54, r67: W53, r68: W52, r69: W51, r70: W50, r71: W49, r72: W48, r73: W47,
    r74: W46, r75: W45, r76: W44, r77: W43, r78: W42, r79: W41, r80: W40, r81: W39, r82: W38,
    r83: W37, r84: W36, r85: W35, r86: W34, r87: W33, r88: W32, r89: W31, r90: W30, r91: W29,
    r92: W28, r93: W27, r94: W26, r95: W25, r96: W24, r97: W23, r98: W22, r99: W21,
}

echoes! { tools, mcp; widest: W60, tallest: T20, }

fn mount() -> Router {
    let spec = Spec::new("Graphs", "1").routes(web::routes()).routes(tools::routes());
    spec.mount("/v1", (), Options::default()).unwrap()
}

#[tokio::test]
async fn each_document_and_the_list_of_tools_is_under_a_megabyte() {
    let app = mount();
    let tools = post(&app, "mcp", r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#).await;
    let [callspec, openapi] =
        [get(&app, "/v1/callspec.json").await, get(&app, "/v1/openapi.json").await];
    for answer in [callspec, openapi, tools] {
        assert!(answer.text.len() < MEGABYTE, "{} bytes", answer.text.len());
        assert!(["W1\"", "W60\"", "T1\"", "T20\""].iter().all(|name| answer.text.contains(name)));
    }
}

/// The most memory that this process has held.
#[cfg(target_os = "linux")]
fn peak() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() * 1024
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn mounting_takes_under_fifty_megabytes_and_many_prefixes_add_little() {
    // Other tests would add to the peak, so this one runs again by itself.
    if std::env::var_os("MEASURE_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        alone.args(["--exact", std::thread::current().name().unwrap()]).env("MEASURE_ALONE", "1");
        let report = String::from_utf8(alone.output().unwrap().stdout).unwrap();
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }

    let before = peak();
    let app = Router::new().nest("/{tenant}", mount());
    let mounted = peak();
    assert!(mounted - before < 50 * MEGABYTE, "{} bytes", mounted - before);

    for tenant in 0..300 {
        let prefix = format!("/{tenant:01000}");
        let callspec = get(&app, &format!("{prefix}/v1/callspec.json")).await.text;
        assert!(callspec.contains(&format!(r#""path": "{prefix}/v1/r99""#)));
        let openapi = get(&app, &format!("{prefix}/v1/openapi.json")).await.text;
        assert!(openapi.contains(&format!(r#""url": "{prefix}""#)));
    }
    assert!(peak() - mounted < 15 * MEGABYTE, "{} bytes", peak() - mounted);
}
