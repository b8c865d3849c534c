from ipaddress import ip_network

import pytest
from structlog.testing import capture_logs

from cubematch_server.gateway.addresses import Addresses

PROXIES = [ip_network("10.0.0.0/24"), ip_network("fd00:1::/64")]


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted"),
    [
        ("198.51.100.7", "203.0.113.9", "198.51.100.7"),
        ("10.0.0.2", "203.0.113.9", "203.0.113.9"),
        ("10.0.0.2", "192.0.2.1, 203.0.113.9,10.0.0.3", "203.0.113.9"),
        ("10.0.0.2", "203.0.113.9:1, [fd00:1::3]:2, 10.0.0.3:3", "203.0.113.9"),
        ("::ffff:10.0.0.2", "203.0.113.9", "203.0.113.9"),
        ("10.0.0.2", "203.0.113.9, nonsense", "10.0.0.2"),
        ("10.0.0.2", "", None),
        ("2001:db8::1", "", "20010db800000000"),
        ("2001:db8::ffff:2", "", "20010db800000000"),
    ],
)
def test_forwarded_addresses_are_believed_only_from_named_proxies(peer, forwarded, counted):
    assert Addresses(PROXIES).of(peer, forwarded) == counted


@pytest.mark.parametrize(
    ("entry", "plain"),
    [
        ("192.0.2.7:50123", "192.0.2.7"),
        ("192.0.2.7, ,", "192.0.2.7"),
        ("[::ffff:192.0.2.7]:50123", "192.0.2.7"),
        ("::ffff:192.0.2.7:50123", "192.0.2.7"),
        ("[2001:db8:1:2::7]", "2001:db8:1:2::7"),
        ("[2001:db8:1:2::7]:50123", "2001:db8:1:2::7"),
        ('"[2001:db8:1:2::7]:50123"', "2001:db8:1:2::7"),
        ("2001:db8:1:2:3:4:5:7:443", "2001:db8:1:2::7"),
        ("[fe80::7%eth0]:50123", "fe80::7"),
    ],
)
def test_an_address_counts_as_itself_however_a_proxy_writes_it(entry, plain):
    addresses = Addresses(PROXIES)
    assert addresses.of("10.0.0.2", entry) == addresses.of(plain)


def test_an_entry_that_is_no_address_is_logged_once_and_only_if_a_proxy_wrote_it():
    addresses = Addresses(PROXIES)
    with capture_logs() as logged:
        addresses.of("198.51.100.7", "a stranger's")
        addresses.of("10.0.0.2", "a client's, 192.0.2.7")
        for entry in ("unknown", "unknown", "unix:"):
            addresses.of("10.0.0.2", entry)
    assert [(line["proxy"], line["entry"]) for line in logged] == [("10.0.0.2", "unknown")]
