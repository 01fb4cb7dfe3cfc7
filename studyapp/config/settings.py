"""Settings. All that differs between installations comes from the environment; see docs/deploying.md."""

import gc
import os
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import dj_database_url

from studyapp.local.errors import SetupError
from studyapp.local.home import home, secret_key, socket_folder

# At Python's default of 700 objects, reading many rows sets off full garbage collections, for a fifth of the time.
# The older generations follow sooner than by default, so that garbage does not pile up.
gc.set_threshold(50_000, 2, 2)

# A wheel carries templates/ and static/ inside the package; a checkout has them at its top.
_PACKAGE = Path(__file__).parents[1]
ASSETS = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

SECRET_KEY = secret_key()
DEBUG = False

# The address that participants see, when it is not this machine's own.
PUBLIC_URL = os.environ.get("READTRACE_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("READTRACE_HOSTS", "").replace(",", " ").split()]
if PUBLIC_URL:
    if not re.fullmatch("https?://[^/]+", PUBLIC_URL):
        raise SetupError(f"READTRACE_URL must look like https://study.example.org, with no path, not {PUBLIC_URL!r}.")
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_HTTPS_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_HTTPS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "studyapp",
    "django.contrib.admin.apps.SimpleAdminConfig",  # Its pages load with the URLs, so no command waits for them.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "rest_framework.authtoken",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "studyapp.capture.scripts.serve_recorder",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "studyapp.config.limits.limit_public_forms",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "studyapp.config.repeats.answer_repeats",
    "axes.middleware.AxesMiddleware",
]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # The editor of a search task sends 8 for each of 30 results, in 17 versions.
CSRF_FAILURE_VIEW = "studyapp.participation.views.entry.csrf_failure"
ROOT_URLCONF = "studyapp.config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASE_URL = os.environ.get("DATABASE_URL") or (
    f"postgresql://readtrace@/postgres?{urlencode({'host': socket_folder(), 'port': 5432})}"
)
if not DATABASE_URL.startswith(("postgres://", "postgresql://")):
    raise SetupError("DATABASE_URL must look like postgresql://user:password@host/name.")
# Persistent connections: opening one costs several times as much as storing a batch.
DATABASES = {"default": dj_database_url.parse(DATABASE_URL, conn_max_age=None, conn_health_checks=True)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = (
    os.environ.get("CELERY_BROKER_URL") or f"sqla+postgresql+psycopg2://{DATABASE_URL.partition('://')[2]}"
)

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
# Failed logins are counted by user name alone, since no IP address is stored.
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # Hours.
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_CLIENT_IP_CALLABLE = "studyapp.config.privacy.no_address"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False
SILENCED_SYSTEM_CHECKS = ["axes.W006"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "script-src": ["'self'"],
        # Plotly styles its charts inline, and saves them through data: and blob: images.
        "style-src": ["'self'", "'unsafe-inline'"],
        "img-src": ["'self'", "data:", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "NUM_PROXIES": int(BEHIND_HTTPS_PROXY),
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Readtrace API",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("plotly", str(distribution("plotly").locate_file("plotly/package_data")))]
WHITENOISE_USE_FINDERS = True  # Files are served from where they are installed; there is nothing to collect.

LANGUAGE_CODE = "en"
LOCALE_PATHS = [home() / "locale"]  # A lab's own translations of the participants' pages.
TIME_ZONE = os.environ.get("READTRACE_TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "studyapp.config.privacy.PrivateFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
    },
}
