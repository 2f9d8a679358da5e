from typing import Annotated

from fastapi import APIRouter
from pydantic import AfterValidator, BaseModel

from fairtick.competitions import Account, Identity, IssuedToken
from fairtick_server.accounts import store
from fairtick_server.dependencies import ADMINS_ONLY, Database, SignedIn, message
from fairtick_server.web import documented_body

router = APIRouter(tags=["accounts"])


class NewAdmin(BaseModel, extra="forbid"):
    name: Annotated[str, AfterValidator(store.account_name)]


@router.get("/me")
def who_am_i(database: Database, asker: SignedIn) -> Identity:
    return store.identity_of(database, asker)


@router.get("/accounts", dependencies=ADMINS_ONLY)
def list_accounts(database: Database) -> list[Account]:
    return store.all_accounts(database)


@router.post(
    "/admins", status_code=201, dependencies=ADMINS_ONLY, openapi_extra=documented_body(NewAdmin)
)
def add_admin(database: Database, wanted: Annotated[NewAdmin, message(NewAdmin)]) -> IssuedToken:
    """Make an admin's account. Contestants' come from a roster."""
    return store.add_admin(database, wanted.name)


@router.post("/accounts/{account}/token", status_code=201, dependencies=ADMINS_ONLY)
def replace_token(database: Database, account: str) -> IssuedToken:
    """Issue a new token, and revoke the old one."""
    return store.replace_token(database, account)


@router.delete("/accounts/{account}/token", status_code=204, dependencies=ADMINS_ONLY)
def revoke_token(database: Database, account: str) -> None:
    store.revoke(database, account)
