"""Simulated participants who take a study over HTTP, and try again as the study's pages do when a request fails."""

import html
import json
import re
import time
import urllib.error
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from urllib.parse import urlencode

from tests.support.capture import ENDPOINT, batch

RETRY_SECONDS = 0.5


class Person:
    """Takes a study that has the assigned design and asks about interest alone."""

    def __init__(self, number, site_url, link, deadline):
        self.number, self.site_url, self.url, self.deadline = number, site_url, site_url + link, deadline
        self.browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
        self.failures = 0
        self.batches = []  # The (token, sequence) of each one that was acknowledged.
        self.answers = []

    def request(self, url, body=None):
        while time.monotonic() < self.deadline:
            with suppress(OSError, HTTPException):
                try:
                    with self.browser.open(url, body, timeout=60) as reply:
                        return reply.url, reply.read().decode()
                except urllib.error.HTTPError as error:
                    if error.code < 500:
                        raise AssertionError(f"{url} answered {error.code}.") from None
            self.failures += 1
            time.sleep(RETRY_SECONDS)
        raise AssertionError(f"{url} did not answer in time.")

    def submit(self, page, **answers):
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))
        fields = {name: html.unescape(value) for name, value in hidden.items()} | answers
        self.url, page = self.request(self.url, urlencode(fields).encode())
        return page

    def take_study(self, slowly):
        """Take the whole study, with a pause after each request while `slowly` is set."""
        page = self.submit(self.request(self.url)[1])
        while 'name="step"' in page:
            answers = {}
            if tracker := re.search(r'<script id="tracker"[^>]*>(.*?)</script>', page):
                self.read(json.loads(tracker[1]), slowly)
            elif 'name="q-interest"' in page:
                self.answers.append(1 + (self.number + len(self.answers)) % 5)
                answers = {"q-interest": self.answers[-1]}
            page = self.submit(page, **answers)
            self.rest(slowly)
        return self

    def read(self, tracker, slowly):
        for sequence in range(1 + self.number % 3):
            rows = [("mousemove", 1000 * sequence + 20 * step, step, self.number) for step in range(50)]
            _, reply = self.request(self.site_url + ENDPOINT, json.dumps([batch(tracker, sequence, rows)]).encode())
            assert json.loads(reply) == {"outcomes": ["stored"]}
            self.batches.append((tracker["token"], sequence))
            self.rest(slowly)

    def rest(self, slowly):
        if slowly.is_set():
            time.sleep(0.5 + self.number % 7 / 3)
