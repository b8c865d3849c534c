"""The checks of an endpoint and of the operator's contact. They are pure, and reach no host."""

import pytest

from cubematch_server.notifications import contact
from cubematch_server.notifications.push_services import is_allowed
from cubematch_server.settings import OperatorError


@pytest.mark.parametrize(
    "endpoint",
    [
        "https://fcm.googleapis.com/fcm/send/a:b-c_d",
        "https://updates.push.services.mozilla.com/wpush/v2/a",
        "https://web.push.apple.com/a",
        "https://wns2-db5p.notify.windows.com/w/?token=a%2bb",
    ],
)
def test_the_browsers_services_are_allowed(endpoint):
    assert is_allowed(endpoint)


@pytest.mark.parametrize(
    "endpoint",
    [
        "http://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com.example.org/a",
        "https://fcm.googleapis.com@example.org/a",
        "https://example.org/.push.apple.com/a",
        "https://example.org#.push.apple.com/a",
        "https://fcm.googleapis.com/\\@example.org/",
        "https://fcm.googleapis.com/a\n",
        "https://fcm.googleapis.com/a b",
        "https://storage.googleapis.com/a",
        "http://127.0.0.1:2/a",
        "http://127.0.0.1:0/a",
    ],
)
def test_nothing_else_is(endpoint):
    assert not is_allowed(endpoint)
    assert not is_allowed(endpoint, stand_in_port=1)


def test_a_contact_is_an_e_mail_address_or_a_site():
    given = ["ola@example.org", "mailto:ola@example.org", "https://example.org/"]
    assert list(map(contact.checked, given)) == [given[1], given[1], "https://example.org"]
    for wrong in ("ola", "ola@home", "http://example.org", "a b@example.org"):
        with pytest.raises(OperatorError, match="--push-contact"):
            contact.checked(wrong)
