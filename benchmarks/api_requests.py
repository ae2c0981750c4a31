"""Model-written requests for benchmarks/api.py.

Each has its server, a pattern for the last request that must be sent, and a text that the reply
must show. The product was tuned on TUNING only.
"""

WIDGETS = "/repos/acme/widgets"

TUNING = [
    ("gitea", "List the tags of acme/widgets", f"GET .*{WIDGETS}/tags", "v1.4.0"),
    ("gitea", "Which organizations do I belong to?", "GET .*/(user|users/maple)/orgs", "acme"),
    ("gitea", "What labels does the widgets repo have?", f"GET .*{WIDGETS}/labels", "urgent"),
    ("gitea", "Get the comments of issue 2 in acme/widgets", "GET .*/issues/2/comments", "Purple"),
    (
        "gitea",
        'Create a milestone "Autumn" in acme/rockets',
        "POST .*/rockets/milestones",
        '"title":"Autumn"',
    ),
    ("gitea", "Who are the members of the Owners team of acme?", "GET .*/teams/1/members", "maple"),
    ("gitea", "Search for users called birch", "GET .*/users/search.q=birch", "birch"),
    (
        "gitea",
        'Rename issue 5 of acme/rockets to "Paint it"',
        "PATCH .*/rockets/issues/5",
        '"title":"Paint it"',
    ),
    ("gitea", "Delete the label urgent in acme/widgets", f"DELETE .*{WIDGETS}/labels/1", "204"),
    ("gitea", "Make a new organization named globex", "POST .*/orgs$", '"name":"globex"'),
    ("gitea", "Reopen issue 4 in acme/widgets", f"PATCH .*{WIDGETS}/issues/4", '"state":"open"'),
    ("gitea", "Who collaborates on the rockets repo?", "GET .*/acme/rockets/collab", "200"),
    ("gitea", "Show the acme organization", "GET .*/orgs/acme$", "Anvils"),
    ("prometheus", "Find the series that match go_goroutines", "GET .*/series", "itself"),
    ("httpbin", "Give me 12 random bytes", "GET .*bytes/12", "HTTP 200"),
    ("httpbin", "Show a sample XML document", "GET .*/xml", "slideshow"),
    ("prometheus", "Are any alerts active?", "GET .*/api/v1/alerts", '"alerts"'),
    ("datasette", "Which threads are running?", "GET .*/-/threads", "num_threads"),
]

HELD_OUT = [
    ("gitea", "Get my repositories", "GET .*/(user|users/maple)/repos", "diary"),
    ("gitea", "Who am I logged in as?", "GET .*/v1/user$", "maple"),
    ("gitea", "What version is the server running?", "GET .*/v1/version", '"version"'),
    ("gitea", "List the branches of acme/widgets", f"GET .*{WIDGETS}/branches$", "develop"),
    (
        "gitea",
        "Show the closed issues in acme/widgets",
        f"GET .*{WIDGETS}/issues.*state=closed",
        "Crash on start",
    ),
    ("gitea", "Show issue 3 of acme/widgets", f"GET .*{WIDGETS}/issues/3$", "Typo in the footer"),
    (
        "gitea",
        "How many open issues does acme/rockets have?",
        "GET .*/repos/acme/rockets",
        "35 items|open_issues_count.:35",
    ),
    ("gitea", "What is the latest release of acme/widgets?", f"GET .*{WIDGETS}/releases", "Sturdy"),
    (
        "gitea",
        "Which repositories does the acme organization have?",
        "GET .*/acme/repos",
        "rockets",
    ),
    (
        "gitea",
        "List the milestones of the widgets repository",
        f"GET .*{WIDGETS}/milestones",
        "Spring launch",
    ),
    (
        "gitea",
        'Show the comments on the issue "Login button is broken" in acme/widgets',
        "GET .*/issues/1/comments",
        "Only on Safari",
    ),
    (
        "gitea",
        "Look up the profile of the user birch",
        "GET .*/users/(birch$|search.q=birch)",
        "birch",
    ),
    (
        "gitea",
        'Open an issue titled "Search is slow" in acme/widgets',
        f"POST .*{WIDGETS}/issues$",
        '"title":"Search is slow"',
    ),
    (
        "gitea",
        'Add a comment "Fixed today" to issue 3 in acme/widgets',
        "POST .*/widgets/issues/3/comments",
        '"body":"Fixed today"',
    ),
    (
        "gitea",
        "Close issue 2 in acme/widgets",
        f"PATCH .*{WIDGETS}/issues/2$",
        '"title":"Add a dark theme".*"state":"closed"',
    ),
    ("gitea", "Create a repository called recipes", "POST .*/user/repos", '"name":"recipes"'),
    (
        "gitea",
        "Delete the branch develop from acme/widgets",
        f"DELETE .*{WIDGETS}/branches/develop",
        "HTTP 204",
    ),
    ("httpbin", "What is my IP address?", "GET .*/ip", "127.0.0.1"),
    ("httpbin", "Generate a UUID", "GET .*/uuid", '"uuid"'),
    ("httpbin", "Which user agent am I sending?", "GET .*/(user-agent|headers)", "toolcrib"),
    ("httpbin", "Decode the base64 value aGVsbG8gd29ybGQ=", "GET .*/base64/", "hello world"),
    ("httpbin", "Respond after a delay of 2 seconds", "GET .*/delay/2", "HTTP 200"),
    ("httpbin", "Return the status code 202", "GET .*/status/202", "HTTP 202"),
    ("prometheus", "Which targets are being scraped?", "GET .*/api/v1/targets$", "itself"),
    ("prometheus", "List the values of the label job", "GET .*/label/job/values", "itself"),
    (
        "prometheus",
        'Evaluate the expression "up" right now',
        "GET .*/api/v1/query.query=up$",
        "vector",
    ),
    (
        "prometheus",
        "Show the configuration that is loaded",
        "GET .*/status/config",
        "scrape_interval",
    ),
    ("datasette", "Which version of SQLite is in use?", "GET .*/-/versions", "sqlite"),
    ("datasette", "Which databases are attached?", "GET .*/-/databases", "garden"),
    (
        "datasette",
        "Show the rows of the plants table in the garden database",
        "GET .*/garden/plants",
        "fern",
    ),
]
