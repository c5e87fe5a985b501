from threadbox.access import permissions
from threadbox.accounts.account_views import TokenView, token_view
from threadbox.api import paging
from threadbox.api.arguments import PageArguments
from threadbox.api.call import Call
from threadbox.api.operation import query
from threadbox.api.paging import Page
from threadbox.model.accounts import Agent, Token
from threadbox.store import ranges


@query("/api/tokens", who="people", for_machines=True)
def list_tokens(call: Call, args: PageArguments) -> Page[TokenView]:
    """Your bearer tokens and your agents', machines, signed-in browsers and unused links. list_apps has apps."""
    person_id = call.caller.id
    agents = {agent.agent_id: agent for agent in ranges.partition(Agent, Agent.partition(person_id))}

    def is_listed(token: Token) -> bool:
        holder = agents.get(token.agent_id or "")
        works = not token.expired(call.now) and not (holder and holder.revoked)
        return works and token.kind != "oauth" and permissions.manages_token(call.caller, token, holder)

    working = filter(is_listed, ranges.partition(Token, Token.partition(person_id), after=paging.after(args.cursor)))
    return paging.page(working, lambda token: token_view(token, call.caller.token_id), args.limit, call.room)
