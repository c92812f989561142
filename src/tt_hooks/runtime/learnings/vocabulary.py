"""What is known of words before any note is read: a store of three notes cannot tell which of them are rare."""

# These say nothing about a subject.
EMPTY = """
a about above across actually after again against ago ahead all almost along already also although always am among an
and another any anybody anyone anything anyway anywhere are aren around as at away back be because been before behind
being below beside besides best better between both but by came can cannot come comes could couldn did didn do does
doesn doing don done down during each either else enough etc even ever every everybody everyone everything everywhere
few fine for from further get gets getting give given gives go goes going gone good got great had has hasn have haven
having he hello her here hers hey hi him his how however i if in inside instead into is isn it its itself just keep
keeps kept kind know least less let lets like ll lot lots made make makes making many may maybe me might mine more
most much must my need needed needs neither never no nobody none nope nor not nothing now of off often oh ok okay on
once one ones only onto or other others otherwise our ours out outside over own per perhaps please pretty probably put
quite rather re really same say says see seem seems shall she should shouldn since so some somebody somehow someone
something sometimes somewhere soon sorry still stuff such sure take takes tell than thank thanks that the their theirs
them then there these they thing things think this those though through thus to together too toward two under unless
until up upon us use used uses using ve very via want wants was wasn way we well went were weren what whatever when
whenever where whether which while who whole whom whose why will with within without won would wouldn yeah yep yes yet
you your yours
"""

# These turn up in talk about any program, so sharing one is little evidence.
COMMON = """
able accept access action add address allow answer api app application apply approach argument array ask assert async
attempt automatic available avoid await bad base basic become begin big bit block body bool boolean branch break bring
broken bug build built bump button call case catch cause change check class clean clear click client close code column
command comment commit common compare complete component compute config conflict const constant contain content
context continue convert copy core correct count cover crash create current custom data date day debug def default
define delete demo depend dependency describe description detail dev diff difference different direct directory
disable display doc documentation double drop due duplicate early easy edit eight element empty enable end endpoint
ensure enter entire entry error exact example exception exist expect explain export extra fail failure false fast
feature field figure file fill filter final find finish first five fix flag flow folder follow form format found four
free full function general generate generic git group half hand handle handler happen hard head header help helper
high hit hold home hour html id idea implement import improve include index info information init input insert install
instance int interface internal issue item java job join js json jsx key large last late later latest leave left
length level lib library limit line link lint list little live load local lock log logic long look loop low main
manual map mark master match md mean menu merge message method minute miss mode model module month move multiple name
near new next nice nine node normal note null number object old open option optional order original output package
page param parameter parse part pass path people person pick pkg place plain plan point possible pr previous print
problem process prod production program project proper property provide public pull push py python query question
quick ran raw read ready real reason recent record ref refactor release remove rename replace repo repository request
require reset response rest result return review right root round route row rs rule run safe save screen script second
section select send sent separate server service set setting setup seven short show side simple single site six size
skip slow small sort source spec specific speed split src stage start state status stay step stop store string
structure style suite support switch system table tag task team ten test text third three throw time today tool top
total touch true try ts tsx turn txt type typescript undefined understand unit unknown update url user util valid
value var variable version view wait warn warning web week word work wrap write written wrong wrote yaml year
yesterday yml zero
"""

# Between semicolons, spellings of one idea in any codebase.
SAME = """
authenticate auth authn; authorize authz; config configuration configure cfg conf; database db; delete erase purge
wipe; dependency dep deps; directory dir; doc docs document; email mail mailer; environment env; index indexes
indices; kubernetes k8s; login signin logon; logout signout; message msg; migration migrate; pagination paginate
paging; parameter param; password passwd; postgres postgresql psql pg; production prod; repository repo; timezone tz;
transaction txn; cache caching cached; image img picture photo; hang hung freeze froze frozen; retry retried; write
wrote written; send sent; build built; run ran; break broke broken; lose lost; hold held; pay paid; child children;
spreadsheet excel xlsx; flaky flake flakiness intermittent; concurrent concurrency; localize localization i18n l10n;
accessibility a11y; certificate cert; deploy deployment; validate validator validation
"""
