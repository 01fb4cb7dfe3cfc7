from django.urls import path

from studyapp.capture.views import BatchesView

app_name = "capture"
# static/capture/queue.js names this address too.
urlpatterns = [path("api/batches", BatchesView.as_view(), name="batches")]
