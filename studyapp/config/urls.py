"""The site's addresses, by feature package."""

from django.contrib import admin
from django.http import HttpResponseNotFound
from django.urls import include, path
from django.views.generic import RedirectView

from studyapp.config.health import healthz

admin.autodiscover()

urlpatterns = [
    path("", include("studyapp.capture.urls")),
    path("", include("studyapp.live.urls")),
    path("", include("studyapp.participation.urls")),
    path("", include("studyapp.studies.urls")),
    path("", include("studyapp.planning.urls")),
    path("", include("studyapp.trials.urls")),
    path("", include("studyapp.exchange.urls")),
    path("", include("studyapp.synchronisation.urls")),
    path("dashboard/", include("studyapp.dashboards.urls")),
    path("api/", include("studyapp.api.urls")),
    # The admin's "view on site" would tell any staff member the address of any study.
    path("admin/r/<path:rest>", lambda request, rest: HttpResponseNotFound(), name="view_on_site"),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
    path("", RedirectView.as_view(pattern_name="admin:index"), name="home"),
]
