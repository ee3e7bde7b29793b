"""Loads the gateway. This holds no key and opens no file, so a process manager can do it once for all workers."""

import importlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from sqlalchemy.orm import configure_mappers

from deploy.environment import configure

configure()
main = importlib.import_module("mcpgateway.main")
affinity = importlib.import_module("mcpgateway.services.session_affinity")
upstream_sessions = importlib.import_module("mcpgateway.services.upstream_session_registry")


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    """Starts what a single node needs. Migrations are a step of the release, and no peer is polled."""
    affinity.init_session_affinity(enable_notifications=False)
    upstream_sessions.init_upstream_session_registry()
    services = [
        main.tool_service,
        main.resource_service,
        main.prompt_service,
        main.root_service,
        main.completion_service,
        main.resource_cache,
        main.streamable_http_session,
        main.session_registry,
    ]
    for service in services:
        await service.initialize()
    yield
    for service in reversed(services):
        await service.shutdown()


app: FastAPI = main.app
app.router.lifespan_context = lifespan
configure_mappers()
