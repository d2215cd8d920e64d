import json
import signal
from http.client import HTTPConnection
from urllib.parse import urlsplit

import voirdire
from tests.support import command


def ask(address, path, body=None):
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc)
    target = f"{path}{'&' if '?' in path else '?'}{url.query}"
    connection.request("POST" if body else "GET", target, body and json.dumps(body))
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return response, text


def test_calibration_is_blind(course):
    with voirdire.review(course.run, calibrate=True) as review, review.page() as address:
        sent = [ask(address, "/rows")[1]]
        sent += (json.loads(ask(address, f"/item?id={row.id}")[1])["html"] for row in review.rows())
        assert len(sent) == 5
        for secret in ("wrong", "flagged", "correctness", "Proposed", "passes"):
            assert secret not in "".join(sent)
        assert ask(address, "/item?id=wrong")[0].status == 400
        review.answer(review.rows()[0].id, 70)
    assert [each.n for each in voirdire.calibrate(course.run).graders.values()] == [1]


def test_the_command(course):
    with command.start("review", course.run, "--by", "Jo") as process:
        try:
            assert process.stdout.readline().startswith("4 waiting.")
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            response, text = ask(address, "/item?id=empty")
            assert response.headers["Cache-Control"] == "no-store"
            assert response.headers["X-Frame-Options"] == "DENY"
            change = {"id": "empty", "seen": json.loads(text)["version"], "value": 0}
            assert ask(address, "/change", change | {"value": [0]})[0].status == 400
            assert [ask(address, "/change", change)[0].status for _ in range(2)] == [200, 409]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stdout.read().endswith("3 waiting.\n")
    assert process.returncode == 0
    assert "empty,graded,0" in (course.run / "grades.csv").read_text()
