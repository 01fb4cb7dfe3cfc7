"""The ingest endpoint."""

from typing import Any

from django.db import Error
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field, RootModel, ValidationError
from pydantic_core import from_json
from rest_framework.exceptions import APIException, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from studyapp.capture import limits
from studyapp.capture.ingest import Outcome, store_batch
from studyapp.capture.wire import SentBatch

STATUS = {Outcome.STORED: 200, Outcome.INVALID: 400, Outcome.GONE: 410, Outcome.LATER: 429}


class SentBatches(RootModel):
    root: list[SentBatch] = Field(min_length=1, max_length=limits.REQUEST_BATCHES)


class Receipt(BaseModel):
    """An outcome for each batch, in order. The status is 200 when all were stored."""

    outcomes: list[Outcome]


class TooLarge(APIException):
    status_code = 413
    default_detail = f"A request holds at most {limits.REQUEST_BYTES} bytes."


class NotStored(APIException):
    status_code = 503
    default_detail = "The database could not store the batches. Send them again."


class BatchesView(APIView):
    """Store batches of cursor samples. Each batch carries the token of its page load, which is the only credential."""

    authentication_classes = ()
    permission_classes = ()
    throttle_classes = ()

    @extend_schema(request=SentBatches, responses={200: Receipt, 400: None, 410: Receipt, 413: None, 429: Receipt})
    def post(self, request: Request) -> Response:
        try:
            outcomes = [_store(sent) for sent in _read(request)]
        except Error as error:
            raise NotStored from error
        return Response({"outcomes": outcomes}, status=max(STATUS[outcome] for outcome in outcomes))


def _read(request: Request) -> list[Any]:
    body = request.read(limits.REQUEST_BYTES + 1)
    if len(body) > limits.REQUEST_BYTES:
        raise TooLarge
    try:
        batches = from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise ParseError from error
    if not isinstance(batches, list) or not 1 <= len(batches) <= limits.REQUEST_BATCHES:
        raise ParseError(f"Send a JSON array of 1 to {limits.REQUEST_BATCHES} batches.")
    return batches


def _store(sent: Any) -> Outcome:
    # Each batch is judged alone, so that a bad one cannot hold up those queued with it.
    try:
        return store_batch(batch=SentBatch.model_validate(sent))
    except ValidationError:
        return Outcome.INVALID
