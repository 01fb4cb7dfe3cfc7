"""The page on which staff make and revoke their API token."""

from django.contrib import admin
from django.contrib.admin.views.decorators import staff_member_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from rest_framework.authtoken.models import Token


@never_cache
@staff_member_required
@transaction.atomic
def token_page(request: HttpRequest) -> HttpResponse:
    """Show whether the user has a token. A new one replaces it, and is shown this once."""
    own = Token.objects.filter(user=request.user.pk)
    made = None
    if request.method == "POST":
        own.delete()
        if "create" in request.POST:
            made = Token.objects.create(user=request.user)
    context = {"title": "API token", "token": own.first(), "made": made, "root": request.build_absolute_uri("/api/v1/")}
    return render(request, "api/token.html", admin.site.each_context(request) | context)
