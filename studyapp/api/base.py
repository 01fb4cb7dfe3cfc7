"""What every endpoint shares: tokens, pages and errors."""

from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.utils import OpenApiParameter
from rest_framework import exceptions, viewsets
from rest_framework.authentication import TokenAuthentication
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import JSONParser
from rest_framework.permissions import IsAdminUser
from rest_framework.response import Response

from analysis.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

PAGE_PARAMETERS = [OpenApiParameter("page", int), OpenApiParameter("page_size", int)]


@csrf_exempt
def not_found(request: HttpRequest, rest: str) -> JsonResponse:
    """Answer an unknown address in JSON, like every other error."""
    return JsonResponse({"detail": "Not found."}, status=404)


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 5000


class Endpoint(viewsets.GenericViewSet[Any]):
    authentication_classes = [TokenAuthentication]
    permission_classes = [IsAdminUser]
    parser_classes = [JSONParser]
    pagination_class = Pages

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, RecursionError):
            exc = exceptions.ParseError("The request is nested too deeply.")
        return super().handle_exception(exceptions.ParseError(str(exc)) if isinstance(exc, InputError) else exc)

    def page_of(self, table: "pd.DataFrame") -> Response:
        """Reply with the requested page of a table."""
        from analysis.results import records

        return self.get_paginated_response(records(table.iloc[self.paginate_queryset(range(len(table)))]))
