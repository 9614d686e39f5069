"""What the page's tests share: a queue to look at, a bad network, and a TLS proxy."""

import asyncio
import re
import ssl
import threading
from contextlib import contextmanager, suppress

from tests.worker.dictionary.support import sightings
from unslang_worker.review.queue import ReviewQueue

WRITES = r"/v1/(decisions|import|history/\d+/\w+)\?(?!.*dry_run)"
EVERYTHING = "/v1/"
# More words than two pages of the queue hold.
MANY = [f"w{n:02}x" for n in range(70)]


def open_page(page, http, path):
    page.goto(str(http.base_url.join(path)))


def own_entries(http):
    entries = http.get("/v1/dictionary?origin=own&limit=500").json()["entries"]
    return {entry["word"]: entry["to"] or entry["action"] for entry in entries}


def version(http):
    return http.get("/v1/status").json()["version"]


def enqueue(settings, *words, lang="en"):
    """In this order, and each in more than one post."""
    posts = [post for rank, word in enumerate(words) for post in sightings(word, len(words) + 1 - rank, lang)]
    ReviewQueue(settings).add(posts)


def words(page):
    return page.locator(".row h2 .word")


def current(page):
    return page.locator(".row[aria-current] h2 .word")


def press_button(page, name, place=0):
    page.get_by_role("button", name=name, exact=True).nth(place).click()


def wait_until(page, condition):
    """Unlike `eventually`, this lets Playwright run the handlers of its routes meanwhile."""
    for _ in range(600):
        if value := condition():
            return value
        page.wait_for_timeout(50)
    raise AssertionError("the condition never held")


def pass_time(page, seconds):
    """The page's timers run as if that long had passed. Its clock also keeps going by itself."""
    page.clock.run_for(1000 * seconds)


def slow_down(page, milliseconds):
    session = page.context.new_cdp_session(page)
    conditions = {"offline": False, "latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", conditions)


@contextmanager
def _routed(page, pattern, handler):
    """Until the block ends, and a request has met it, `handler` gets the requests that match."""
    met, is_over = [], False
    page.route(re.compile(pattern), lambda r: r.fallback() if is_over else met.append(r) or handler(r))
    yield met
    wait_until(page, lambda: met)
    is_over = True


def unreachable(page, pattern=EVERYTHING):
    return _routed(page, pattern, lambda route: route.abort())


def answers_lost(page, pattern):
    """The server does what it is asked, and the page never hears of it."""
    return _routed(page, pattern, lambda route: (route.fetch(), route.abort()))


@contextmanager
def held(page, pattern):
    """Requests hang until the block ends."""
    with _routed(page, pattern, lambda _: None) as waiting:
        yield waiting
    for route in waiting:
        route.continue_()


@contextmanager
def tls_proxy(certificate, port):
    """Ends TLS in front of `port`. While the event that it gives is set, it answers 502."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate.cert, certificate.key)
    down, loop = threading.Event(), asyncio.new_event_loop()

    async def copy(reader, writer, back=None):
        with suppress(OSError):
            while data := await reader.read(2**16):
                if back and down.is_set():
                    back.write(b"HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\n\r\n<h1>Bad Gateway</h1>")
                    break
                writer.write(data)
        writer.close()

    async def connect(reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(copy(reader, to_server, writer), copy(from_server, writer))

    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    starting = asyncio.start_server(connect, "127.0.0.1", 0, ssl=context)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()

    async def stop():
        server.close()
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        await asyncio.sleep(0.05)

    try:
        yield f"https://localhost:{server.sockets[0].getsockname()[1]}", down
    finally:
        asyncio.run_coroutine_threadsafe(stop(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
