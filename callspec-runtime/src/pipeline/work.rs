//! Taking a call through its steps, whether or not its caller stays.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::{Context, Poll, ready};

use http::header::{COOKIE, SET_COOKIE};
use http::request::Parts;
use http::{HeaderMap, Method};
use tokio::runtime::Handle;

use super::admit::{Admitting, Applicant, Verdict};
use super::around::{Call, Reply, Replying, Scene};
use super::attendance::{Attendance, Departure};
use super::edge::{catching, caught, with_unheeded_fault};
use super::kinds::{Channel, Download, Ending, ResponseHeaders};
use super::resolver::{Product, Resolver, Started};
use super::unread::Leftover;
use super::{Answer, Arrival, Content, Endpoint, Link, Observation, Source, Stop, Surface};
use crate::code;
use crate::failure::{Envelope, err};

pub(super) struct Work {
    stage: Stage,
    endpoint: Arc<Endpoint>,
    observation: Observation,
    attendance: Attendance,
    /// From the end of admission, until a wrapper or an error hook needs it.
    request: Option<Box<Parts>>,
    headers: Option<ResponseHeaders>,
    leftover: Leftover,
    channel: Option<Arc<Channel>>,
}

enum Stage {
    Admitting(Admitting),
    Resolving(Pin<Box<dyn Resolver>>),
    /// In the wrappers, or reading the first bytes of a download.
    Replying(Replying<'static>, Option<Arc<Scene>>),
}

pub(super) enum Progress {
    /// The call is over.
    Ended(Answer),
    /// The caller is to get this now, and the work goes on.
    CutShort(Answer),
}

impl Work {
    #[inline]
    pub(super) fn new(endpoint: Arc<Endpoint>, arrival: Arrival) -> Self {
        let Arrival { surface, mut request, source, framing } = arrival;
        let Endpoint { def, settings, .. } = &*endpoint;
        if surface == Surface::Mcp {
            request.headers.remove(COOKIE);
        }
        let mut observation = Observation::of_route(settings, surface, &request, Some(def.name));
        if let (Source::Rest(_), Some(rest)) = (&source, def.rest) {
            observation.success = rest.success();
        }
        let channel = def.events.map(|_| Channel::new(framing, &request));
        let applicant = Applicant { request, source, channel: channel.clone() };
        let admitting = if endpoint.is_overrun() {
            let busy =
                err::service_unavailable().message("too many earlier calls are still running");
            Box::pin(std::future::ready(applicant.verdict(Err(Stop::new(&busy)))))
        } else {
            endpoint.admit(applicant)
        };
        Self {
            stage: Stage::Admitting(admitting),
            attendance: Attendance::new(&endpoint, observation.link()),
            endpoint,
            observation,
            request: None,
            headers: None,
            leftover: Leftover::Nothing,
            channel,
        }
    }

    #[inline]
    pub(super) fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Progress> {
        if self.attendance.notice_hang_up(self.channel.as_deref(), cx) {
            self.hang_up();
        }
        if self.attendance.departure().is_some() && self.endpoint.drops_abandoned() {
            self.observation.dropped(&self.endpoint.settings, self.attendance.departure());
            return Poll::Ready(Progress::Ended(Departure::HungUp.envelope().into()));
        }
        if let Poll::Ready(answer) = self.advance(cx) {
            return Poll::Ready(Progress::Ended(answer));
        }
        Poll::Ready(match ready!(self.attendance.poll_limits(&self.endpoint, cx)) {
            Ok(departure) => {
                self.depart(departure);
                let headers = self.headers_on_top_of(HeaderMap::new());
                Progress::CutShort(Answer {
                    headers,
                    content: Content::Whole(departure.envelope()),
                })
            }
            Err(overdue) => Progress::Ended(self.finish(Err(Stop::Failed(overdue)))),
        })
    }

    /// Goes as far as it can, from one stage to the next.
    fn advance(&mut self, cx: &mut Context<'_>) -> Poll<Answer> {
        loop {
            let span = self.observation.enter();
            let next = match &mut self.stage {
                Stage::Admitting(admitting) => {
                    let verdict = ready!(admitting.as_mut().poll(cx));
                    drop(span);
                    self.after_admission(verdict)
                }
                Stage::Resolving(resolver) => {
                    let polled = catching(|| resolver.as_mut().poll_product(cx));
                    drop(span);
                    match ready!(
                        polled.unwrap_or_else(|panic| Poll::Ready(Err(Stop::Failed(panic))))
                    ) {
                        Ok(Product::Json(json)) => {
                            return Poll::Ready(self.finish_with(Envelope::success(json)));
                        }
                        Ok(Product::Download(download)) => Ok(self.opening(*download)),
                        Err(stop) => Err(stop),
                    }
                }
                Stage::Replying(replying, scene) => {
                    match (scene, self.attendance.departure()) {
                        (_, None) => {}
                        (Some(scene), _) => scene.is_caller_gone.store(true, Ordering::Relaxed),
                        // Nobody is left to read the download.
                        (None, Some(departure)) => {
                            drop(span);
                            return Poll::Ready(self.finish_with(departure.envelope()));
                        }
                    }
                    let reply = ready!(Pin::new(&mut caught(replying.as_mut())).poll(cx));
                    drop(span);
                    return Poll::Ready(self.finish(reply));
                }
            };
            match next {
                Ok(stage) => self.stage = stage,
                Err(Stop::Refused(envelope)) => return Poll::Ready(self.finish_with(envelope)),
                Err(fault) => return Poll::Ready(self.finish(Err(fault))),
            }
        }
    }

    fn opening(&self, download: Download) -> Stage {
        let request = self.request.as_ref().expect("admission gave it back");
        let ending = Ending::of(request, &self.endpoint.settings);
        Stage::Replying(Reply::of_download(self.endpoint.def.name, download, ending), None)
    }

    #[inline]
    fn after_admission(&mut self, verdict: Verdict) -> Result<Stage, Stop> {
        self.leftover = verdict.leftover;
        // Only a guard can have asked for them.
        if !self.endpoint.def.headers.is_empty() {
            self.headers = verdict.request.extensions.get().cloned();
        }
        self.request = Some(verdict.request);
        let (resolver, json) = match verdict.started? {
            Started::Now(resolver) => return Ok(Stage::Resolving(resolver)),
            Started::Held(resolver, json) => (resolver, json),
        };
        self.observation.keep_request(self.request.take());
        let scene = Arc::new(Scene {
            endpoint: Arc::clone(&self.endpoint),
            info: self.observation.info().clone(),
            json,
            headers: self.headers.get_or_insert_default().clone(),
            channel: self.channel.clone(),
            is_caller_gone: false.into(),
        });
        let shared = Arc::clone(&scene);
        let wrapped = async move { Ok(Call::new(&shared, resolver).run().await) };
        Ok(Stage::Replying(Box::pin(wrapped), Some(scene)))
    }

    /// As [`finish`](Self::finish), which most calls need little of.
    #[inline]
    fn finish_with(&mut self, envelope: Envelope) -> Answer {
        let Endpoint { def, settings, .. } = &*self.endpoint;
        if self.headers.is_some() || self.channel.is_some() || self.leftover != Leftover::Nothing {
            return self.finish(Ok(Reply::new(def.name, envelope)));
        }
        self.observation.ended(settings, &envelope, self.attendance.departure(), def);
        // The request is done with, and the room that its headers took will hold the response's.
        let request = self.request.as_mut();
        let mut headers = request.map(|it| std::mem::take(&mut it.headers)).unwrap_or_default();
        headers.clear();
        Answer { headers, content: Content::Whole(envelope) }
    }

    /// Settles a fault, reports the call, and ends its stream.
    #[inline(never)]
    fn finish(&mut self, reply: Result<Reply, Stop>) -> Answer {
        // The reader may have gone while the resolver was being polled.
        if self.channel.as_ref().is_some_and(|channel| channel.is_reader_gone()) {
            self.hang_up();
        }
        let Reply { envelope, file, headers: kept, .. } = self.settle(reply);
        let mut headers = match envelope.code {
            Some(code::INTERNAL_ERROR) => HeaderMap::new(),
            _ => self.headers_on_top_of(kept.map_or_else(HeaderMap::new, |kept| *kept)),
        };
        self.leftover.announce(&mut headers);
        let (settings, departure) = (&self.endpoint.settings, self.attendance.departure());

        if let Some(file) = file.filter(|_| departure.is_none()) {
            file.describe(&mut headers);
            let is_wanted = self.observation.info().method() != Method::HEAD;
            self.observation.keep_request(self.request.take());
            let body = file.send(self.observation.clone(), Arc::clone(settings), is_wanted);
            return Answer { headers, content: Content::Stream(body) };
        }
        self.observation.ended(settings, &envelope, departure, self.endpoint.def);
        match self.channel.as_ref().and_then(|channel| channel.end(&envelope, &mut headers)) {
            Some(body) => Answer { headers, content: Content::Stream(body) },
            None => Answer { headers, content: Content::Whole(envelope) },
        }
    }

    fn settle(&mut self, reply: Result<Reply, Stop>) -> Reply {
        let reply = with_unheeded_fault(reply, self.headers.as_ref(), self.channel.as_deref());
        let reply =
            reply.and_then(|reply| match reply.file.as_ref().and_then(|file| file.fault()) {
                Some(fault) => Err(Stop::Failed(fault)),
                None => Ok(reply),
            });
        reply.unwrap_or_else(|stop| {
            let Endpoint { def, settings, .. } = &*self.endpoint;
            let envelope = stop.settle(|error| {
                self.observation.keep_request(self.request.take());
                self.observation.settle(settings, error, def.errors)
            });
            Reply::new(def.name, envelope)
        })
    }

    fn headers_on_top_of(&self, mut headers: HeaderMap) -> HeaderMap {
        if let Some(set) = &self.headers {
            set.copy_to(&mut headers);
            if self.observation.info().surface() == Surface::Mcp {
                headers.remove(SET_COOKIE);
            }
        }
        headers
    }

    /// The channel of a stream whose resolver is at work, and whose caller is there to read it.
    pub(super) fn channel_to_begin(&self) -> Option<&Channel> {
        let is_admitted = !matches!(self.stage, Stage::Admitting(_));
        let channel = self.channel.as_deref().filter(|channel| channel.is_read);
        channel.filter(|_| is_admitted && self.attendance.departure().is_none())
    }

    pub(super) fn begin_stream(&mut self) -> Answer {
        let mut headers = self.headers_on_top_of(HeaderMap::new());
        let channel = self.channel.as_ref().expect("only a route with events begins a stream");
        let body = channel.begin(&mut headers);
        Answer { headers, content: Content::Stream(body) }
    }

    /// The link to a layer that will keep this call going in place.
    pub(super) fn protecting_link(&self) -> Option<&Link> {
        self.attendance.link().filter(|link| !link.is_for_batch)
    }

    pub(super) fn hang_up(&mut self) {
        if self.attendance.departure().is_none() {
            self.depart(Departure::HungUp);
        }
    }

    fn depart(&mut self, departure: Departure) {
        self.attendance.depart(departure, &self.endpoint);
        if let Some(channel) = &self.channel {
            channel.cut_short(&departure.envelope());
        }
    }

    /// Moves to a task of its own. A call that has not begun, or need not end, is dropped instead.
    pub(super) fn go_on_alone(mut self) {
        let departure = self.attendance.departure();
        let is_needless = departure.is_some() && self.endpoint.drops_abandoned();
        match Handle::try_current() {
            Ok(runtime) if self.attendance.has_waited() && !is_needless => {
                self.attendance.leave_layer(&self.endpoint);
                runtime.spawn(async move {
                    while let Progress::CutShort(_) = poll_fn(|cx| self.poll(cx)).await {}
                });
            }
            _ => self.observation.dropped(&self.endpoint.settings, departure),
        }
    }
}
