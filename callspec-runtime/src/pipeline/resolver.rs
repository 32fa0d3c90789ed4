//! A resolver with its types erased, and the kinds of output that it may give.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll};

use bytes::Bytes;
use schemars::JsonSchema;
use serde::Serialize;

use super::Stop;
use super::kinds::Download;
use crate::failure::{FailureEnum, Internal};
use crate::json;
use crate::route::OutputType;
use crate::schema::schema;

/// What a resolver gives on success. Each kind brings its description, so the documents follow.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the output of a route",
    label = "an output derives `serde::Serialize` and `schemars::JsonSchema`, with no `Json` around it",
    note = "to set a header or a cookie, take a `callspec::ResponseHeaders` parameter",
    note = "to set the status, give the route a REST path, as in `post = \"/orders\", status = 201`",
    note = "to send a file or other bytes, return a `callspec::Download`",
    note = "to stream, take a `callspec::Events<T>` parameter",
    note = "a page or a redirect belongs in a plain axum handler, beside the spec"
)]
#[doc(hidden)]
pub trait Output {
    const TYPE: OutputType;

    fn produce(self) -> Result<Product, Stop>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> Output for T {
    const TYPE: OutputType = OutputType { schema: schema::<T>, is_download: false };

    fn produce(self) -> Result<Product, Stop> {
        let mut text = SCRATCH.take();
        match json::append(&mut text, &self) {
            Ok(()) => Ok(Product::Json(fitted(text))),
            Err(error) => Err(Stop::Failed(Internal::unwritable(error))),
        }
    }
}

thread_local! {
    static SCRATCH: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// A small output is copied to a buffer of its own size, which becomes a body with no further
/// allocation, and its first buffer serves again. A large one keeps the buffer that it grew in.
fn fitted(mut text: Vec<u8>) -> Vec<u8> {
    if text.capacity() > 16 * 1024 {
        return text;
    }
    let fitted = text.as_slice().to_vec();
    text.clear();
    SCRATCH.set(text);
    fitted
}

/// An output, ready to send.
#[derive(Debug)]
#[doc(hidden)]
pub enum Product {
    Json(Vec<u8>),
    Download(Box<Download>),
}

/// A resolver's future. As a method of that future, the only code that depends on a resolver's body
/// is compiled with the resolver's module, so an edit rebuilds little else.
#[doc(hidden)]
pub trait Resolver: Send {
    fn poll_product(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<Product, Stop>>;
}

impl<T: Output, F: FailureEnum, R: Future<Output = Result<T, F>> + Send> Resolver for R {
    fn poll_product(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<Product, Stop>> {
        match self.poll(cx) {
            Poll::Ready(Ok(output)) => Poll::Ready(output.produce()),
            Poll::Ready(Err(failure)) => Poll::Ready(Err(Stop::new(failure.fault()))),
            Poll::Pending => Poll::Pending,
        }
    }
}

/// Boxes a resolver's future. For the same reason, these are methods and not functions. Their bounds
/// are named apart, so that the compiler blames the type that fails one.
#[doc(hidden)]
pub trait Resolve: Sized {
    fn resolve<T: Output, F: FailureEnum>(self) -> Result<Started, Stop>
    where
        Self: Future<Output = Result<T, F>> + Send + 'static,
    {
        Ok(Started::Now(Box::pin(self)))
    }

    fn resolve_held<T: Output, F: FailureEnum>(self) -> Pin<Box<dyn Resolver>>
    where
        Self: Future<Output = Result<T, F>> + Send + 'static,
    {
        Box::pin(self)
    }
}

impl<R> Resolve for R {}

/// A resolver that has its arguments.
#[doc(hidden)]
pub enum Started {
    Now(Pin<Box<dyn Resolver>>),
    /// With the JSON of its input.
    Held(Box<dyn Waiting>, Bytes),
}

impl fmt::Debug for Started {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Started")
    }
}

/// A resolver whose caller and input can still be looked at.
#[doc(hidden)]
pub trait Waiting: Send + Sync {
    fn caller(&self) -> &dyn Any;

    fn input(&self) -> &dyn Any;

    fn start(self: Box<Self>) -> Pin<Box<dyn Resolver>>;
}

pub(super) struct Held<C, I, F> {
    caller: C,
    input: I,
    /// It holds the other arguments. The lock is never taken: it only spares them being `Sync`.
    start: Mutex<F>,
}

impl<C, I, F> Held<C, I, F> {
    pub(super) fn new(caller: C, input: I, start: F) -> Box<Self> {
        Box::new(Self { caller, input, start: Mutex::new(start) })
    }
}

impl<C, I, F> Waiting for Held<C, I, F>
where
    C: Send + Sync + 'static,
    I: Send + Sync + 'static,
    F: FnOnce(C, I) -> Pin<Box<dyn Resolver>> + Send,
{
    fn caller(&self) -> &dyn Any {
        &self.caller
    }

    fn input(&self) -> &dyn Any {
        &self.input
    }

    fn start(self: Box<Self>) -> Pin<Box<dyn Resolver>> {
        self.start.into_inner().unwrap_or_else(PoisonError::into_inner)(self.caller, self.input)
    }
}
