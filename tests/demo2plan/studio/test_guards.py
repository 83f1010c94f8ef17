import json
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import psutil

MARKUP = "<b onclick=\"x('y')\">&"


def request(address, path, method="GET", body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(errors="replace")


def test_strangers_are_refused_and_names_stay_text(taught, studio):
    address = studio(taught)
    port = urlsplit(address).port
    listening = {c.laddr.ip for c in psutil.net_connections() if c.laddr.port == port}
    assert listening == {"127.0.0.1"}

    assert request(address, "/state", Host=f"localhost:{port}")[0] == 200
    assert request(address, "/state", Host=f"other.example:{port}")[0] == 403
    assert request(address, "/domain.pddl", Sec_Fetch_Site="cross-site")[0] == 403
    for origin in ("http://other.example", f"http://127.0.0.1:{port + 1}", "null"):
        assert request(address, "/demos/moves/remove", "POST", Origin=origin)[0] == 403
    assert request(address, "/takes/a.mp4", "PUT", Content_Length=str(3 * 10**9))[0] == 413
    assert json.loads(request(address, "/state")[1])["jobs"] == []

    outside = taught.folder / "outside.mp4"
    outside.write_text("private")
    (taught.workspace / "inside.mp4").write_text("shared")
    (taught.workspace / "link.mp4").symlink_to(outside)
    assert request(address, "/files/inside.mp4") == (200, "shared")
    for path in ("../outside.mp4", "%2e%2e%2foutside.mp4", str(outside), "link.mp4", "a%00.mp4"):
        assert request(address, f"/files/{path}")[0] == 404
    assert request(address, "/static/../contents.py")[0] == 404
    assert request(address, "/takes/..%2finside.mp4/delete", "POST")[0] == 404

    (taught.workspace / "demos" / "moves").rename(taught.workspace / "demos" / MARKUP)
    for path in ("/", f"/demos/{quote(MARKUP)}", "/domain", "/plan", "/demos/%3Cb%20onclick"):
        html = request(address, path, Accept="text/html")[1]
        assert "&lt;b onclick" in html
        assert "<b onclick" not in html


def test_empty_pages_say_what_to_do_first_and_a_busy_port_is_named(demo2plan, studio):
    address = studio(demo2plan)
    for path in ("/domain", "/plan", "/run"):
        assert "First show one move" in request(address, path)[1]
    port = urlsplit(address).port
    assert f"port {port}" in demo2plan("studio", "--no-browser", "--port", port, status=2).err
