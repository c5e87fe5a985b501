from datetime import UTC, datetime, timedelta

from threadbox.common import clock, limits


def test_a_token_past_its_rate_is_told_when_to_come_back_and_others_are_not_affected(
    box, agent, other_agent, monkeypatch
):
    monkeypatch.setattr(limits, "REQUESTS_PER_MINUTE", 100)
    moment = datetime(2030, 1, 1, 9, 0, 15, tzinfo=UTC)

    with clock.stopped_at(moment):
        assert {agent.request("GET", "/api/profile").status_code for _ in range(100)} == {200}
        for method, path in [("GET", "/api/profile"), ("POST", "/mcp")]:
            response = agent.request(method, path)
            assert (response.status_code, response.headers["retry-after"]) == (429, "45")
            assert response.json()["error"]["code"] == "rate_limited"
        assert other_agent.get_profile()
    with clock.stopped_at(moment + timedelta(seconds=45)):
        assert agent.get_profile()
