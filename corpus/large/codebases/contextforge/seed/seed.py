"""Creates the database: six people, four teams, and their tools, prompts, resources and virtual servers."""

import asyncio
import importlib
import os
import sys

sys.path.insert(0, "/app")
os.environ.update(
    PLATFORM_ADMIN_PASSWORD="Quarry-Lantern-Moss-58-Tide!",
    PLATFORM_ADMIN_FULL_NAME="Morgan Hale",
    ADMIN_REQUIRE_PASSWORD_CHANGE_ON_BOOTSTRAP="false",
    ARGON2ID_TIME_COST="1",
    ARGON2ID_MEMORY_COST="64",
)
importlib.import_module("deploy.environment").configure()
models = importlib.import_module("mcpgateway.db")
bootstrap = importlib.import_module("mcpgateway.bootstrap_db")
accounts = importlib.import_module("mcpgateway.services.email_auth_service")

DOMAIN = "@larkfield.example.org"
MORGAN, DANA, OMAR = "morgan.hale" + DOMAIN, "dana_reyes" + DOMAIN, "omar.lind" + DOMAIN
PRIYA, JONAS, WEI = "priya.nair" + DOMAIN, "jonas.berg" + DOMAIN, "wei.tan" + DOMAIN
PEOPLE = [
    (DANA, "Dana Reyes", "Copper-Finch-Road-41!"),
    (OMAR, "Omar Lind", "Willow-Basin-Kite-73!"),
    (PRIYA, "Priya Nair", "Garnet-Orchard-Sail-26!"),
    (JONAS, "Jonas Berg", "Pebble-Thistle-Dune-95!"),
    (WEI, "Wei Tan", "Saffron-Meadow-Oar-62!"),
]
# Each team's id, name, visibility and members. The first member owns it.
TEAMS = [
    ("a71a5c0e4b9d4f0c8a3e6d2b7f914c01", "Atlas", "private", [(PRIYA, "team_admin"), (DANA, "developer")]),
    ("b42f9e7d1c6a4e35b08d5a9c3e7f2d02", "Harbor", "private", [(JONAS, "team_admin"), (OMAR, "developer")]),
    ("c95d3b8f6e2a4c17a4f0b7e1d8c65a03", "Treasury", "private", [(MORGAN, "team_admin"), (WEI, "developer")]),
    ("d18e6a4c9f3b4d52b7c2e0a5f6d93b04", "Guild", "public", [(PRIYA, "team_admin"), (JONAS, "viewer")]),
]


async def create_people() -> None:
    with models.SessionLocal() as db:
        for email, name, password in PEOPLE:
            user = await accounts.EmailAuthService(db).create_user(email=email, password=password, full_name=name)
            user.email_verified_at = models.utc_now()
            db.commit()


def let_staff_create_teams() -> None:
    with models.SessionLocal() as db:
        role = models.Role(name="staff", scope="global", permissions=["teams.create"], created_by=MORGAN)
        db.add(role)
        db.flush()
        for email, _, _ in PEOPLE:
            db.add(models.UserRole(user_email=email, role_id=role.id, scope="global", granted_by=MORGAN))
        db.commit()


def create_teams() -> None:
    with models.SessionLocal() as db:
        roles = {role.name: role.id for role in db.query(models.Role)}
        for number, (team, name, visibility, members) in enumerate(TEAMS, 1):
            owner, slug = members[0][0], name.lower()
            about = f"The {name} team"
            db.add(
                models.EmailTeam(
                    id=team, name=name, slug=slug, description=about, created_by=owner, visibility=visibility
                )
            )
            db.flush()
            for email, role in members:
                db.add(
                    models.EmailTeamMember(team_id=team, user_email=email, role="owner" if email == owner else "member")
                )
                db.add(
                    models.UserRole(
                        user_email=email, role_id=roles[role], scope="team", scope_id=team, granted_by=MORGAN
                    )
                )
            common = {
                "team_id": team,
                "owner_email": owner,
                "created_by": owner,
                "visibility": "public" if visibility == "public" else "team",
                "tags": [{"id": slug, "label": slug}],
            }
            tool = models.Tool(
                id=f"{team[:28]}10{number:02}",
                original_name=f"{slug}-status",
                custom_name=f"{slug}-status",
                url=f"https://{slug}.example.org/status",
                description=f"Reports the state of {name} services",
                integration_type="REST",
                request_type="GET",
                input_schema={"type": "object", "properties": {}},
                **common,
            )
            resource = models.Resource(
                id=f"{team[:28]}20{number:02}",
                uri=f"docs://{slug}/handbook",
                name=f"{name} handbook",
                mime_type="text/plain",
                text_content=f"How the {name} team works.",
                **common,
            )
            prompt = models.Prompt(
                id=f"{team[:28]}30{number:02}",
                name=f"{slug}-summary",
                original_name=f"{slug}-summary",
                custom_name=f"{slug}-summary",
                description=f"A weekly summary for {name}",
                template=f"Summarise this week for the {name} team.",
                argument_schema={"type": "object", "properties": {}},
                **common,
            )
            db.add(
                models.Server(
                    id=f"{team[:28]}40{number:02}",
                    name=f"{name} workspace",
                    description=f"Everything that {name} uses",
                    tools=[tool],
                    resources=[resource],
                    prompts=[prompt],
                    **common,
                )
            )
        db.commit()


asyncio.run(bootstrap.main())
asyncio.run(create_people())
let_staff_create_teams()
create_teams()
models.engine.dispose()
