//! Wrappers: code that runs around a resolver, on every surface.

use std::fmt;
use std::future::poll_fn;
use std::marker::PhantomData;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use bytes::Bytes;
use http::header::SET_COOKIE;
use http::request::Parts;
use http::{HeaderMap, StatusCode};

use super::attendance::{Departure, gives_up};
use super::edge::{caught, with_unheeded_fault};
use super::kinds::{Channel, Download, Ending, OpenFile, ResponseHeaders};
use super::resolver::{Product, Waiting};
use super::{CallInfo, Endpoint, Stop, Surface};
use crate::failure::{DeclaredOn, Envelope, FailureEnum, Internal};
use crate::route::user_in;
use crate::text;

/// Runs around the resolver of each route that lists it in `around(..)`, with the state `S`.
///
/// It starts once the caller, the guards and the input have passed, and runs to its end even if the
/// caller hangs up.
///
/// ```
/// use callspec::{Around, Call, Failure, Reply, route};
///
/// struct Audit;
///
/// impl Around<()> for Audit {
///     type Rejection = Failure;
///
///     async fn around(call: Call<'_>, _: &()) -> Result<Reply, Failure> {
///         let route = call.route();
///         let reply = call.run().await;
///         println!("{route}: {}", reply.code().unwrap_or("done"));
///         Ok(reply)
///     }
/// }
///
/// #[route(auth = none, around(Audit))]
/// async fn ping() -> Result<(), _> {
///     Ok(())
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a wrapper for the state `{S}`",
    label = "needs `impl callspec::Around<{S}> for {Self}`"
)]
pub trait Around<S>: 'static {
    /// How the wrapper itself can fail. A route must declare it, like a guard's.
    type Rejection;

    /// Answers the call: as a rule, with the reply of [`Call::run`].
    fn around(
        call: Call<'_>,
        state: &S,
    ) -> impl Future<Output = Result<Reply, Self::Rejection>> + Send;
}

pub(super) type Replying<'a> = Pin<Box<dyn Future<Output = Result<Reply, Stop>> + Send + 'a>>;

/// An [`Around`] that has its state.
pub(super) trait Wrapper: Send + Sync {
    fn wrap<'a>(&'a self, call: Call<'a>) -> Replying<'a>;
}

pub(super) fn bind<W, S, F>(state: Arc<S>) -> Box<dyn Wrapper>
where
    W: Around<S, Rejection: DeclaredOn<F>>,
    S: Send + Sync + 'static,
    F: FailureEnum + 'static,
{
    struct Bound<W, S, F>(Arc<S>, PhantomData<fn(W, F)>);

    impl<W: Around<S, Rejection: DeclaredOn<F>>, S: Send + Sync, F: FailureEnum> Wrapper
        for Bound<W, S, F>
    {
        fn wrap<'a>(&'a self, call: Call<'a>) -> Replying<'a> {
            Box::pin(async move {
                let reply = W::around(call, &self.0).await;
                reply.map_err(|rejection| Stop::new(rejection.declare().fault()))
            })
        }
    }

    Box::new(Bound::<W, S, F>(state, PhantomData))
}

/// What the wrappers of one call share.
pub(super) struct Scene {
    pub(super) endpoint: Arc<Endpoint>,
    pub(super) info: CallInfo,
    pub(super) json: Bytes,
    pub(super) headers: ResponseHeaders,
    pub(super) channel: Option<Arc<Channel>>,
    pub(super) is_caller_gone: AtomicBool,
}

/// A call that has been admitted, as a [wrapper](Around) sees it.
pub struct Call<'a> {
    scene: &'a Scene,
    /// The wrappers that are still to come.
    inner: &'a [Box<dyn Wrapper>],
    resolver: Box<dyn Waiting>,
}

impl<'a> Call<'a> {
    pub(super) fn new(scene: &'a Scene, resolver: Box<dyn Waiting>) -> Self {
        Self { scene, inner: &scene.endpoint.wrappers, resolver }
    }

    /// The route's wire name.
    pub fn route(&self) -> &'static str {
        self.scene.endpoint.def.name
    }

    /// The way by which the call came in.
    pub fn surface(&self) -> Surface {
        self.scene.info.surface()
    }

    /// The caller, if the route has one of this type.
    pub fn caller<U: 'static>(&self) -> Option<&U> {
        user_in(self.resolver.caller())
    }

    /// The checked input, if it has this type.
    pub fn input<T: 'static>(&self) -> Option<&T> {
        self.resolver.input().downcast_ref()
    }

    /// The checked input of any route, as JSON in the caller's own spelling.
    pub fn input_json(&self) -> &'a str {
        let json = text::of_body(&self.scene.json).unwrap_or_default().trim_ascii();
        if json.is_empty() { "{}" } else { json }
    }

    /// The request, with all that middleware and guards have put in its extensions.
    pub fn request(&self) -> &'a Parts {
        self.scene.info.request()
    }

    /// The headers that go out with the reply.
    pub fn response_headers(&self) -> &'a ResponseHeaders {
        &self.scene.headers
    }

    /// Runs the wrappers inside this one, and the resolver. An internal error or a panic has been
    /// captured by the time that it comes back as a reply.
    pub async fn run(self) -> Reply {
        let Self { scene, inner, resolver } = self;
        let reply = match inner.split_first() {
            Some((next, inner)) => {
                let reply = caught(next.wrap(Call { scene, inner, resolver }).as_mut()).await;
                reply.and_then(|reply| reply.for_route(scene.endpoint.def.name))
            }
            None => caught(pin!(scene.resolve(resolver))).await,
        };
        let reply = with_unheeded_fault(reply, Some(&scene.headers), scene.channel.as_deref());
        let mut reply = reply.unwrap_or_else(|stop| {
            let Endpoint { def, settings, .. } = &*scene.endpoint;
            Reply::new(
                def.name,
                stop.settle(|error| settings.settle(error, &scene.info, def.errors)),
            )
        });
        reply.is_cancelled = scene.is_caller_gone.load(Ordering::Relaxed)
            && gives_up(&reply.envelope, scene.endpoint.def);
        // A kept reply may go to another caller, who must not get this one's session.
        if !scene.headers.is_empty() {
            let headers = reply.headers.get_or_insert_default();
            scene.headers.copy_to(headers);
            headers.remove(SET_COOKIE);
        }
        reply
    }
}

impl Scene {
    async fn resolve(&self, resolver: Box<dyn Waiting>) -> Result<Reply, Stop> {
        let Endpoint { def, settings, .. } = &*self.endpoint;
        let mut resolver = resolver.start();
        let product = poll_fn(|cx| resolver.as_mut().poll_product(cx));
        match self.unless_gone(def.cancellable, product).await? {
            Product::Json(json) => Ok(Reply::new(def.name, Envelope::success(json))),
            Product::Download(download) => {
                let ending = Ending::of(self.info.request(), settings);
                self.unless_gone(true, Reply::of_download(def.name, *download, ending)).await
            }
        }
    }

    /// Stops a step that `is_needless` once the caller has gone.
    async fn unless_gone<T>(
        &self,
        is_needless: bool,
        step: impl Future<Output = Result<T, Stop>>,
    ) -> Result<T, Stop> {
        let mut step = pin!(step);
        poll_fn(|cx| {
            if is_needless && self.is_caller_gone.load(Ordering::Relaxed) {
                return Poll::Ready(Err(Stop::Refused(Departure::HungUp.envelope())));
            }
            step.as_mut().poll(cx)
        })
        .await
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Call").field(&self.scene.info).finish()
    }
}

/// How a call ended. A [wrapper](Around) may keep a copy, and answer a later call of the same route
/// with it.
///
/// A copy has the headers that had been set, but no cookie. It has the end of a stream and not its
/// events, and a download only if that was made of bytes.
#[derive(Clone)]
pub struct Reply {
    route: &'static str,
    pub(super) envelope: Envelope,
    pub(super) file: Option<Box<OpenFile>>,
    pub(super) headers: Option<Box<HeaderMap>>,
    is_cancelled: bool,
}

impl Reply {
    pub(super) fn new(route: &'static str, envelope: Envelope) -> Self {
        Self { route, envelope, file: None, headers: None, is_cancelled: false }
    }

    /// A download is read up to its first byte, so that a failure before that is an ordinary one.
    pub(super) fn of_download(
        route: &'static str,
        download: Download,
        ending: Ending,
    ) -> Replying<'static> {
        Box::pin(async move {
            let file = download.open(ending).await.map_err(Stop::Failed)?;
            Ok(Self { file: Some(file.into()), ..Self::new(route, Envelope::success(Vec::new())) })
        })
    }

    /// Another route's output and errors are not in this one's contract.
    fn for_route(self, route: &str) -> Result<Self, Stop> {
        if self.route == route {
            return Ok(self);
        }
        Err(Stop::Failed(Internal::unplaced(format!(
            "a wrapper answered with a reply of `{}`: keep replies by `Call::route` too",
            self.route,
        ))))
    }

    /// The code of a failure, or `None` for a success.
    pub fn code(&self) -> Option<&'static str> {
        self.envelope.code
    }

    /// Whether the resolver of a stream or a `cancellable` route stopped short, as its caller had gone.
    /// The code is `SERVICE_UNAVAILABLE` then, and such a reply is not one to keep.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }

    /// 200, or the status of the failure.
    pub fn status(&self) -> StatusCode {
        self.envelope.status
    }

    /// The output or the failure as JSON. It is empty for a download.
    pub fn json(&self) -> &str {
        text::of_body(&self.envelope.body).expect("JSON is written as UTF-8")
    }
}

/// Leaves the body out, as an output may hold secrets.
impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Reply");
        fields.field("route", &self.route).field("code", &self.code()).finish_non_exhaustive()
    }
}
