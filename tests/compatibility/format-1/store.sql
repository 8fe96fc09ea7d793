BEGIN TRANSACTION;
CREATE TABLE adrift (
    run TEXT PRIMARY KEY REFERENCES runs
);
CREATE TABLE asks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    code TEXT NOT NULL,
    detail TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    command TEXT,
    product TEXT,
    item BIGINT REFERENCES items,
    title TEXT NOT NULL,
    settled_at DOUBLE PRECISION
);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at DOUBLE PRECISION NOT NULL,
    kind TEXT NOT NULL,
    product TEXT NOT NULL,
    subject TEXT NOT NULL,
    reason TEXT NOT NULL,
    actor TEXT NOT NULL,
    standing INTEGER NOT NULL
);
INSERT INTO "decisions" VALUES(1,1.79821363524557828903e+09,'kill','broker','broker','Nobody wanted it','person',0);
INSERT INTO "decisions" VALUES(2,1.79821363678366422655e+09,'answer','shop','Ask which currency?','Euros','person',1);
CREATE TABLE finished (
    state TEXT PRIMARY KEY,
    items BIGINT NOT NULL
);
INSERT INTO "finished" VALUES('done',1);
INSERT INTO "finished" VALUES('cancelled',1);
CREATE TABLE graves (
    decision BIGINT NOT NULL,
    name TEXT NOT NULL,
    identity TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('killed', 'archived')),
    PRIMARY KEY (name, identity)
);
INSERT INTO "graves" VALUES(1,'broker','/srv/factory/broker','killed');
CREATE TABLE heartbeats (
    node TEXT NOT NULL,
    job TEXT NOT NULL,
    role TEXT NOT NULL,
    last_pass DOUBLE PRECISION,
    due_by DOUBLE PRECISION NOT NULL,
    error TEXT NOT NULL,
    PRIMARY KEY (node, job)
);
INSERT INTO "heartbeats" VALUES('node-000000','lookout','monitor',1.79821363526085734366e+09,1.79821376526085734363e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','planner','producer',1.79821363545343518254e+09,1.79821376545343518255e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','triage','consumer',1.79821363545459485047e+09,1.79821460545459485061e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','dev-claim-loop','consumer',1.79821363550197792051e+09,1.79821460550197792047e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','keeper','consumer',1.79821363550864672664e+09,1.79821373550864672657e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','checker','consumer',1.79821363551212954519e+09,1.79821400551212954525e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','gatekeeper','consumer',1.79821363551612043384e+09,1.79821400551612043381e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','merger','consumer',1.79821363552023315429e+09,1.79821400552023315426e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','ticker','consumer',1.79821363563191533082e+09,1.79821400563191533092e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','failed-recycler','consumer',1.7982136356330430507e+09,1.79821730563304305072e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','unblocker','consumer',1.79821363563403153421e+09,1.79821730563403153419e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','housekeeper','monitor',1.79821363563509368892e+09,1.79821730563509368889e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','bookkeeper','monitor',1.79821363563733506202e+09,1.79821730563733506204e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','reckoner','monitor',1.79821363563801836973e+09,1.7982173056380183697e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','courier','consumer',1.79821363563875961304e+09,1.798213765638759613e+09,'');
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    product TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    source TEXT NOT NULL,
    producer TEXT NOT NULL,
    key TEXT NOT NULL,
    generation INTEGER NOT NULL,
    filed_at DOUBLE PRECISION NOT NULL,
    state TEXT NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    stage TEXT NOT NULL,
    version INTEGER NOT NULL,
    code TEXT NOT NULL,
    detail TEXT NOT NULL,
    asked INTEGER NOT NULL,
    milestone TEXT,
    part INTEGER NOT NULL,
    partial INTEGER NOT NULL,
    ticked INTEGER NOT NULL,
    refile INTEGER NOT NULL,
    assignees TEXT NOT NULL,
    holds TEXT NOT NULL,
    taken INTEGER NOT NULL,
    after TEXT NOT NULL,
    behind TEXT NOT NULL,
    failures INTEGER NOT NULL,
    rework INTEGER NOT NULL,
    run TEXT,
    need TEXT NOT NULL,
    tried TEXT NOT NULL,
    blocked_on BIGINT REFERENCES items DEFERRABLE INITIALLY DEFERRED, 
    start INTEGER NOT NULL,
    head TEXT,
    pushed TEXT,
    author TEXT,
    pack TEXT NOT NULL,
    trial BIGINT,
    reviewed TEXT,
    approved TEXT,
    seen TEXT,
    adopted TEXT,
    landing INTEGER NOT NULL,
    doomed TEXT,
    landed TEXT,
    CONSTRAINT filed_once UNIQUE (product, key, generation),
    CONSTRAINT approval_names_the_head CHECK (state <> 'approved' OR coalesce(approved, '') = coalesce(head, '-')),
    CONSTRAINT only_approved_work_lands CHECK (landing = 0 OR state = 'approved'),
    CONSTRAINT picked_up_has_a_run CHECK (state <> 'picked-up' OR run IS NOT NULL),
    CONSTRAINT blocked_has_a_kind CHECK (state <> 'blocked')
);
INSERT INTO "items" VALUES(1,'shop','Add a cart','','roadmap','planner','roadmap:add-a-cart',1,1.79821363544914865489e+09,'done',1.79821363634959387775e+09,'implement',11,'landed','30ac5b97205ff4a23ad873988dacb88c4441f43b',0,'roadmap:add-a-cart',1,0,1,0,'["dev"]','[]',0,'[]','[]',0,0,NULL,'','',NULL,1,'a1b8161c9d8d08d72d69d08c154eb61c1255609b','a1b8161c9d8d08d72d69d08c154eb61c1255609b','dev','[]',1,NULL,'a1b8161c9d8d08d72d69d08c154eb61c1255609b','a1b8161c9d8d08d72d69d08c154eb61c1255609b',NULL,0,NULL,'30ac5b97205ff4a23ad873988dacb88c4441f43b');
INSERT INTO "items" VALUES(2,'shop','Add search, naïvely','','roadmap','planner','roadmap:add-search-naïvely',1,1.79821363545147132876e+09,'gate',1.79821363599213075636e+09,'implement',7,'green','',0,'roadmap:add-search-naïvely',1,0,0,0,'["dev"]','[]',0,'[]','[]',0,0,NULL,'','',NULL,1,'ac969f62bcd0996b9c7ad8588c23acb15750c583','ac969f62bcd0996b9c7ad8588c23acb15750c583','dev','[]',2,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(3,'shop','Ask which currency','','person','person','person:8ee6caa17f89374f',1,1.79821363602395510672e+09,'gate',1.79821363725681257245e+09,'implement',12,'green','',1,NULL,1,0,0,0,'["dev"]','[]',0,'[]','[]',0,0,NULL,'','',NULL,1,'b68c5e7c65f73b7aea80d509ec8b879b7b6757e1','b68c5e7c65f73b7aea80d509ec8b879b7b6757e1','dev','[]',3,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(4,'shop','Ask which tax','','person','person','person:ba428fe31293db33',1,1.79821363603674554826e+09,'blocked/decision',1.79821363659791207318e+09,'implement',5,'needs-decision','Ask which tax?',1,NULL,1,0,0,0,'["dev"]','[]',0,'[]','[]',0,0,NULL,'Ask which tax?','Both',NULL,1,'a0a3faf08ea0a26231141d44fa2cc388735a275a','a0a3faf08ea0a26231141d44fa2cc388735a275a','dev','[]',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(5,'shop','Fail at once','','person','person','person:7ab49ab7aa461619',1,1.79821363604848957059e+09,'failed/implement',1.79821363647871327404e+09,'implement',4,'agent-failed','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1',1,NULL,1,0,0,0,'["dev"]','[]',0,'[]','[]',1,0,NULL,'','',NULL,1,NULL,NULL,'dev','[]',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(6,'shop','Wait for later','','person','person','person:4662cb21c8076d35',1,1.79821363606086826328e+09,'ready',1.7982136361413457394e+09,'implement',4,'routed','to dev, to implement',1,NULL,1,0,0,0,'["dev"]','["person"]',0,'[2]','[]',0,0,NULL,'','',NULL,1,NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(7,'shop','Drop this','','person','person','person:555975881e4beb3e',1,1.79821363607312536235e+09,'cancelled',1.79821363611077165598e+09,'implement',2,'cancelled','',1,NULL,1,0,0,0,'[]','[]',0,'[]','[]',0,0,NULL,'','',NULL,1,NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at DOUBLE PRECISION NOT NULL,
    event TEXT NOT NULL,
    subject TEXT NOT NULL,
    code TEXT NOT NULL,
    actor TEXT NOT NULL,
    detail TEXT NOT NULL,
    product TEXT,
    item BIGINT,
    run TEXT,
    "left" TEXT,
    entered TEXT
);
INSERT INTO "journal" VALUES(1,1.79821363524574422835e+09,'decision','broker','kill','person','Nobody wanted it','broker',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(2,1.79821363537461686131e+09,'roadmap-skip','shop/"Publish the report"','publish-gated','planner','only a person may start it (publish)','shop',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(3,1798213635.42409,'roadmap-skip','broker/"Add paid features"','product-killed','planner','see decision log','broker',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(4,1.79821363544978523249e+09,'filed','1','roadmap','planner','Add a cart','shop',1,NULL,NULL,'ready');
INSERT INTO "journal" VALUES(5,1.79821363545175862313e+09,'filed','2','roadmap','planner','Add search, naïvely','shop',2,NULL,NULL,'ready');
INSERT INTO "journal" VALUES(6,1.79821363548003411297e+09,'spawned','1','implement','dev-claim-loop','dev','shop',1,'ff1d20ea1e153b09',NULL,NULL);
INSERT INTO "journal" VALUES(7,1.79821363548051118847e+09,'transition','1','claimed','dev-claim-loop','by dev, to implement','shop',1,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(8,1.79821363549615788456e+09,'spawned','2','implement','dev-claim-loop','dev','shop',2,'58cad5c60bcb30dc',NULL,NULL);
INSERT INTO "journal" VALUES(9,1.79821363549650883677e+09,'transition','2','claimed','dev-claim-loop','by dev, to implement','shop',2,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(10,1.79821363562139081957e+09,'roadmap-written','broker','strike','ticker','Strike the milestones of a killed product','broker',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(11,1.79821363563629531864e+09,'pinned','fleet@1','scope','bookkeeper','broker, shop',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(12,1.79821363569510030743e+09,'transition','1','implemented','keeper','','shop',1,NULL,'picked-up','checking');
INSERT INTO "journal" VALUES(13,1.79821363569561910628e+09,'ended','1','implemented','keeper','','shop',1,'ff1d20ea1e153b09',NULL,NULL);
INSERT INTO "journal" VALUES(14,1.79821363573760223389e+09,'transition','2','implemented','keeper','','shop',2,NULL,'picked-up','checking');
INSERT INTO "journal" VALUES(15,1.79821363573793435103e+09,'ended','2','implemented','keeper','','shop',2,'58cad5c60bcb30dc',NULL,NULL);
INSERT INTO "journal" VALUES(16,1.79821363579188323025e+09,'spawned','1','check','checker','dev','shop',1,'f16c0b5f9499dd62',NULL,NULL);
INSERT INTO "journal" VALUES(17,1.79821363585882663723e+09,'spawned','2','check','checker','dev','shop',2,'c8d8ee4d960c1f0e',NULL,NULL);
INSERT INTO "journal" VALUES(18,1.79821363598015499115e+09,'ended','1','ok','keeper','','shop',1,'f16c0b5f9499dd62',NULL,NULL);
INSERT INTO "journal" VALUES(19,1.79821363598577904706e+09,'ended','2','ok','keeper','','shop',2,'c8d8ee4d960c1f0e',NULL,NULL);
INSERT INTO "journal" VALUES(20,1.79821363598938465115e+09,'transition','1','green','checker','','shop',1,NULL,'checking','gate');
INSERT INTO "journal" VALUES(21,1.79821363599240279201e+09,'transition','2','green','checker','','shop',2,NULL,'checking','gate');
INSERT INTO "journal" VALUES(22,1.79821363599748349189e+09,'waiting','1','awaits-approval','gatekeeper','it is green, and waits for a person''s word',NULL,1,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(23,1.79821363599767112739e+09,'waiting','2','awaits-approval','gatekeeper','it is green, and waits for a person''s word',NULL,2,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(24,1.79821363602457952495e+09,'filed','3','person','person','Ask which currency','shop',3,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(25,1.79821363603725743298e+09,'filed','4','person','person','Ask which tax','shop',4,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(26,1.7982136360491092205e+09,'filed','5','person','person','Fail at once','shop',5,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(27,1.79821363606153440477e+09,'filed','6','person','person','Wait for later','shop',6,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(28,1.79821363607381749152e+09,'filed','7','person','person','Drop this','shop',7,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(29,1.79821363608666086198e+09,'changed','6','held','person','person: nothing is dispatched','shop',6,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(30,1.79821363609851241115e+09,'changed','6','after','person','2','shop',6,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(31,1.79821363611108565329e+09,'transition','7','cancelled','person','','shop',7,NULL,'triage-request','cancelled');
INSERT INTO "journal" VALUES(32,1.79821363612788319595e+09,'transition','1','approved','person','a1b8161c9d8d08d72d69d08c154eb61c1255609b','shop',1,NULL,'gate','approved');
INSERT INTO "journal" VALUES(33,1.79821363613712620734e+09,'transition','3','routed','triage','to dev, to implement','shop',3,NULL,'triage-request','ready');
INSERT INTO "journal" VALUES(34,1.79821363613882136342e+09,'transition','4','routed','triage','to dev, to implement','shop',4,NULL,'triage-request','ready');
INSERT INTO "journal" VALUES(35,1.79821363614030146601e+09,'transition','5','routed','triage','to dev, to implement','shop',5,NULL,'triage-request','ready');
INSERT INTO "journal" VALUES(36,1.79821363614157176021e+09,'transition','6','routed','triage','to dev, to implement','shop',6,NULL,'triage-request','ready');
INSERT INTO "journal" VALUES(37,1.79821363615008091929e+09,'spawned','3','implement','dev-claim-loop','dev','shop',3,'ba3830ccb9926864',NULL,NULL);
INSERT INTO "journal" VALUES(38,1798213636.15045,'transition','3','claimed','dev-claim-loop','by dev, to implement','shop',3,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(39,1.79821363616013264654e+09,'spawned','4','implement','dev-claim-loop','dev','shop',4,'7639a58c8813ec30',NULL,NULL);
INSERT INTO "journal" VALUES(40,1.79821363616051077844e+09,'transition','4','claimed','dev-claim-loop','by dev, to implement','shop',4,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(41,1.79821363616976475719e+09,'spawned','5','implement','dev-claim-loop','dev','shop',5,'f2cf2308f96775b8',NULL,NULL);
INSERT INTO "journal" VALUES(42,1.79821363617011427881e+09,'transition','5','claimed','dev-claim-loop','by dev, to implement','shop',5,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(43,1.79821363618863368032e+09,'waiting','6','held','dev-claim-loop','a person holds it',NULL,6,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(44,1.79821363635006499287e+09,'transition','1','landed','merger','30ac5b97205ff4a23ad873988dacb88c4441f43b','shop',1,NULL,'approved','done');
INSERT INTO "journal" VALUES(45,1.79821363635026741029e+09,'merged','1','landed','merger','a1b8161c9d8d08d72d69d08c154eb61c1255609b as 30ac5b97205ff4a23ad873988dacb88c4441f43b','shop',1,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(46,1.7982136364793496132e+09,'transition','5','agent-failed','keeper','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1','shop',5,NULL,'picked-up','failed/implement');
INSERT INTO "journal" VALUES(47,1.79821363648428773885e+09,'ended','5','agent-failed','keeper','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1','shop',5,'f2cf2308f96775b8',NULL,NULL);
INSERT INTO "journal" VALUES(48,1.79821363649695062638e+09,'waiting','5','agent-failed','failed-recycler','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1. It returns to triage at 2026-12-25T19:47:16Z',NULL,5,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(49,1.79821363659841179844e+09,'transition','4','needs-decision','keeper','Ask which tax?','shop',4,NULL,'picked-up','blocked/decision');
INSERT INTO "journal" VALUES(50,1.79821363659884071346e+09,'ended','4','needs-decision','keeper','Ask which tax?','shop',4,'7639a58c8813ec30',NULL,NULL);
INSERT INTO "journal" VALUES(51,1.79821363660431218149e+09,'waiting','4','needs-decision','unblocker','Ask which tax? (tried: Both)',NULL,4,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(52,1.79821363670258426662e+09,'transition','3','needs-decision','keeper','Ask which currency?','shop',3,NULL,'picked-up','blocked/decision');
INSERT INTO "journal" VALUES(53,1.79821363670306062698e+09,'ended','3','needs-decision','keeper','Ask which currency?','shop',3,'ba3830ccb9926864',NULL,NULL);
INSERT INTO "journal" VALUES(54,1.79821363670931696891e+09,'waiting','3','needs-decision','unblocker','Ask which currency? (tried: Both)',NULL,3,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(55,1.79821363678385114665e+09,'decision','Ask which currency?','answer','person','Euros','shop',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(56,1.79821363678446435926e+09,'transition','3','answered','person','Euros','shop',3,NULL,'blocked/decision','ready');
INSERT INTO "journal" VALUES(57,1.79821363682587623592e+09,'spawned','3','implement','dev-claim-loop','dev','shop',3,'f69446b41498dd81',NULL,NULL);
INSERT INTO "journal" VALUES(58,1.79821363682644224171e+09,'transition','3','claimed','dev-claim-loop','by dev, to implement','shop',3,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(59,1.79821363713601207728e+09,'transition','3','implemented','keeper','','shop',3,NULL,'picked-up','checking');
INSERT INTO "journal" VALUES(60,1.79821363713633012768e+09,'ended','3','implemented','keeper','','shop',3,'f69446b41498dd81',NULL,NULL);
INSERT INTO "journal" VALUES(61,1.79821363716568493849e+09,'spawned','3','check','checker','dev','shop',3,'ec78d1d309c7b40f',NULL,NULL);
INSERT INTO "journal" VALUES(62,1.79821363725317788125e+09,'ended','3','ok','keeper','','shop',3,'ec78d1d309c7b40f',NULL,NULL);
INSERT INTO "journal" VALUES(63,1.79821363725706911086e+09,'transition','3','green','checker','','shop',3,NULL,'checking','gate');
INSERT INTO "journal" VALUES(64,1.79821363726204943656e+09,'waiting','3','awaits-approval','gatekeeper','it is green, and waits for a person''s word',NULL,3,NULL,NULL,NULL);
CREATE TABLE ledger (
    series TEXT NOT NULL,
    day TEXT NOT NULL,
    scope TEXT NOT NULL,
    products TEXT NOT NULL,
    definition INTEGER NOT NULL,
    written INTEGER NOT NULL,
    opened INTEGER NOT NULL,
    closed INTEGER NOT NULL,
    merged INTEGER NOT NULL,
    open INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    parked INTEGER NOT NULL,
    blocked_issue INTEGER NOT NULL,
    blocked_permission INTEGER NOT NULL,
    blocked_decision INTEGER NOT NULL,
    hand_backs INTEGER NOT NULL,
    self_settled INTEGER NOT NULL,
    lead_time DOUBLE PRECISION,
    cost DOUBLE PRECISION,
    unpriced_runs INTEGER NOT NULL,
    cost_per_merge DOUBLE PRECISION,
    PRIMARY KEY (series, day)
);
CREATE TABLE memos (
    topic TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (topic, key)
);
INSERT INTO "memos" VALUES('product-roadmap','shop','{"blob": "001a7b316d526633c6d87370997aadb303c3650d", "titles": [["add-a-cart", "Add a cart"], ["add-search-na\u00efvely", "Add search, na\u00efvely"], ["publish-the-report", "Publish the report"]], "first_keys": {}}');
INSERT INTO "memos" VALUES('product-skips','shop','["publish-gated:roadmap:publish-the-report"]');
INSERT INTO "memos" VALUES('product-roadmap','broker','{"blob": "ab3ffb19e02e2b79b497e1209c7457da88fb600f", "titles": [["add-paid-features", "Add paid features"]], "first_keys": {}}');
INSERT INTO "memos" VALUES('product-skips','broker','["1:roadmap:add-paid-features"]');
INSERT INTO "memos" VALUES('product-strikes','broker','{"keys": ["roadmap:add-paid-features"], "written": 1}');
CREATE TABLE migrations (number INTEGER PRIMARY KEY);
INSERT INTO "migrations" VALUES(1);
CREATE TABLE nodes (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    lease DOUBLE PRECISION NOT NULL,
    seen_at DOUBLE PRECISION NOT NULL,
    present_since DOUBLE PRECISION NOT NULL,
    leads INTEGER NOT NULL
);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item BIGINT NOT NULL REFERENCES items,
    at DOUBLE PRECISION NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    actor TEXT NOT NULL
);
INSERT INTO "notes" VALUES(1,5,1.79821363647871327404e+09,'failure','implement: `case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1','keeper');
INSERT INTO "notes" VALUES(2,4,1.79821363659791207318e+09,'question','Ask which tax?
Tried: Both','keeper');
INSERT INTO "notes" VALUES(3,3,1.79821363670219039917e+09,'question','Ask which currency?
Tried: Both','keeper');
INSERT INTO "notes" VALUES(4,3,1.79821363678402423857e+09,'answer','Question: Ask which currency?
Answer: Euros','person');
CREATE TABLE outages (
    team TEXT NOT NULL,
    model TEXT NOT NULL,
    code TEXT NOT NULL,
    detail TEXT NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    until DOUBLE PRECISION NOT NULL,
    probed INTEGER NOT NULL,
    PRIMARY KEY (team, model)
);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    payload TEXT NOT NULL,
    due_at DOUBLE PRECISION NOT NULL,
    attempts INTEGER NOT NULL,
    error TEXT NOT NULL
);
CREATE TABLE parcels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    product TEXT NOT NULL,
    branch TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    piece BYTEA NOT NULL
);
CREATE TABLE pauses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    since DOUBLE PRECISION NOT NULL,
    until DOUBLE PRECISION,
    team TEXT,
    product TEXT,
    away INTEGER NOT NULL
);
CREATE TABLE products (
    name TEXT PRIMARY KEY,
    identity TEXT NOT NULL,
    base TEXT,
    base_commit TEXT
);
INSERT INTO "products" VALUES('shop','/srv/factory/shop','main','30ac5b97205ff4a23ad873988dacb88c4441f43b');
INSERT INTO "products" VALUES('broker','/srv/factory/broker','main','9e481b281f552d9187770ec453e6e79a40d79d33');
CREATE TABLE reasons (
    job TEXT NOT NULL,
    subject TEXT NOT NULL,
    code TEXT NOT NULL,
    detail TEXT NOT NULL,
    command TEXT,
    kind TEXT,
    since DOUBLE PRECISION NOT NULL,
    node TEXT NOT NULL,
    PRIMARY KEY (job, node, subject)
);
INSERT INTO "reasons" VALUES('planner','shop/"Publish the report"','publish-gated','only a person may start it (publish)','headrace pull shop ''Publish the report''','gated',1.79821363545275163652e+09,'');
INSERT INTO "reasons" VALUES('gatekeeper','2','awaits-approval','it is green, and waits for a person''s word','headrace approve 2@ac969f62bcd0','approval',1.79821363599767112739e+09,'');
INSERT INTO "reasons" VALUES('dev-claim-loop','6','held','a person holds it','headrace release 6',NULL,1.79821363618863368032e+09,'');
INSERT INTO "reasons" VALUES('failed-recycler','5','agent-failed','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1. It returns to triage at 2026-12-25T19:47:16Z','headrace retry 5',NULL,1.79821363649695062638e+09,'');
INSERT INTO "reasons" VALUES('unblocker','4','needs-decision','Ask which tax? (tried: Both)','headrace answer 4 TEXT','decision',1.79821363660431218149e+09,'');
INSERT INTO "reasons" VALUES('gatekeeper','3','awaits-approval','it is green, and waits for a person''s word','headrace approve 3@b68c5e7c65f7','approval',1.79821363726204943656e+09,'');
CREATE TABLE receipts (
    id TEXT PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL
);
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    node TEXT NOT NULL,
    kind TEXT NOT NULL,
    product TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    started_at DOUBLE PRECISION NOT NULL,
    item BIGINT REFERENCES items,
    team TEXT,
    name TEXT,
    trial BIGINT REFERENCES trials,
    stage TEXT,
    branch TEXT,
    model TEXT,
    resumes TEXT,
    carried TEXT NOT NULL,
    told BIGINT NOT NULL,
    reaped TEXT,
    ended_at DOUBLE PRECISION,
    exit TEXT,
    code TEXT NOT NULL,
    detail TEXT NOT NULL,
    charged INTEGER NOT NULL,
    session TEXT,
    turns INTEGER NOT NULL,
    tokens BIGINT NOT NULL,
    cost DOUBLE PRECISION,
    estimated INTEGER NOT NULL
);
INSERT INTO "runs" VALUES('ff1d20ea1e153b09','node-000000','agent','shop','c2a0e5b23d8c61467f8bc9d27e87c29412b74cca',1.79821363547957134253e+09,1,'dev',NULL,NULL,'implement','headrace/1',NULL,NULL,'',0,NULL,1.79821363565200781822e+09,'ok','implemented','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('58cad5c60bcb30dc','node-000000','agent','shop','c2a0e5b23d8c61467f8bc9d27e87c29412b74cca',1.79821363549599766732e+09,2,'dev',NULL,NULL,'implement','headrace/2',NULL,NULL,'',0,NULL,1.79821363569734406469e+09,'ok','implemented','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('f16c0b5f9499dd62','node-000000','check','shop','30ac5b97205ff4a23ad873988dacb88c4441f43b',1.79821363579105687139e+09,1,'dev',NULL,1,NULL,NULL,NULL,NULL,'',0,NULL,1.79821363597671151158e+09,'ok','ok','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('c8d8ee4d960c1f0e','node-000000','check','shop','ce8ae7468d00865b8cfc9071fe6ecb0c35c52104',1.7982136358582994938e+09,2,'dev',NULL,2,NULL,NULL,NULL,NULL,'',0,NULL,1.79821363598142552374e+09,'ok','ok','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('ba3830ccb9926864','node-000000','agent','shop','c2a0e5b23d8c61467f8bc9d27e87c29412b74cca',1.79821363614986705781e+09,3,'dev',NULL,NULL,'implement','headrace/3',NULL,NULL,'',0,NULL,1.79821363666131973264e+09,'ok','needs-decision','Ask which currency?',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('7639a58c8813ec30','node-000000','agent','shop','c2a0e5b23d8c61467f8bc9d27e87c29412b74cca',1.79821363615993928906e+09,4,'dev',NULL,NULL,'implement','headrace/4',NULL,NULL,'',0,NULL,1.79821363655609273903e+09,'ok','needs-decision','Ask which tax?',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('f2cf2308f96775b8','node-000000','agent','shop','c2a0e5b23d8c61467f8bc9d27e87c29412b74cca',1.79821363616959166526e+09,5,'dev',NULL,NULL,'implement','headrace/5',NULL,NULL,'',0,NULL,1.79821363646219396586e+09,'failed','agent-failed','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1',1,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('f69446b41498dd81','node-000000','agent','shop','f0e8fae558785ff1ee46641d5b8de77bbf2d266f',1.79821363682565450673e+09,3,'dev',NULL,NULL,'implement','headrace/3',NULL,NULL,'',4,NULL,1.79821363709498214722e+09,'ok','implemented','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('ec78d1d309c7b40f','node-000000','check','shop','0b783fd3942a291f87099d2313e1dfe292ddf69e',1.79821363716521835326e+09,3,'dev',NULL,3,NULL,NULL,NULL,NULL,'',0,NULL,1.79821363724955892568e+09,'ok','ok','',0,NULL,0,0,NULL,0);
CREATE TABLE scope_products (
    name TEXT NOT NULL,
    edition INTEGER NOT NULL,
    product TEXT NOT NULL,
    FOREIGN KEY (name, edition) REFERENCES scopes
);
INSERT INTO "scope_products" VALUES('fleet',1,'broker');
INSERT INTO "scope_products" VALUES('fleet',1,'shop');
CREATE TABLE scopes (
    name TEXT NOT NULL,
    edition INTEGER NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (name, edition)
);
INSERT INTO "scopes" VALUES('fleet',1,1.79821363563617706298e+09);
CREATE TABLE tails (
    run TEXT NOT NULL,
    stream TEXT NOT NULL,
    start BIGINT NOT NULL,
    data BYTEA NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (run, stream)
);
CREATE TABLE trials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    product TEXT NOT NULL,
    item BIGINT REFERENCES items,
    head TEXT NOT NULL,
    base TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    recipe TEXT NOT NULL,
    made_at DOUBLE PRECISION NOT NULL
);
INSERT INTO "trials" VALUES(1,'shop',1,'a1b8161c9d8d08d72d69d08c154eb61c1255609b','c2a0e5b23d8c61467f8bc9d27e87c29412b74cca','30ac5b97205ff4a23ad873988dacb88c4441f43b','a636241c7b2792b2',1.79821363578857517243e+09);
INSERT INTO "trials" VALUES(2,'shop',2,'ac969f62bcd0996b9c7ad8588c23acb15750c583','c2a0e5b23d8c61467f8bc9d27e87c29412b74cca','ce8ae7468d00865b8cfc9071fe6ecb0c35c52104','a636241c7b2792b2',1.79821363585673403735e+09);
INSERT INTO "trials" VALUES(3,'shop',3,'b68c5e7c65f73b7aea80d509ec8b879b7b6757e1','30ac5b97205ff4a23ad873988dacb88c4441f43b','0b783fd3942a291f87099d2313e1dfe292ddf69e','a636241c7b2792b2',1.79821363716369557383e+09);
CREATE INDEX unfinished_items ON items (id, product) WHERE state NOT IN ('done', 'cancelled');
CREATE UNIQUE INDEX one_open_generation ON items (product, key) WHERE state NOT IN ('done', 'cancelled');
CREATE UNIQUE INDEX one_landing_at_a_time ON items (product) WHERE landing = 1;
CREATE INDEX items_by_milestone ON items (product, milestone) WHERE milestone IS NOT NULL;
CREATE INDEX roadmap_items ON items (product, id) WHERE milestone IS NOT NULL;
CREATE INDEX unticked_items ON items (product, milestone)
    WHERE milestone IS NOT NULL AND state = 'done' AND ticked = 0 AND partial = 0;
CREATE INDEX notes_by_item ON notes (item);
CREATE INDEX trials_by_commit ON trials ("commit");
CREATE UNIQUE INDEX one_live_run_for_an_item ON runs (item) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX one_live_run_for_a_trial ON runs (trial) WHERE ended_at IS NULL;
CREATE INDEX runs_by_item ON runs (item);
CREATE INDEX runs_by_trial ON runs (trial) WHERE trial IS NOT NULL;
CREATE INDEX runs_by_start ON runs (started_at);
CREATE INDEX journal_by_item ON journal (item) WHERE item IS NOT NULL;
CREATE INDEX journal_by_time ON journal (at);
CREATE INDEX open_asks ON asks (id) WHERE settled_at IS NULL;
CREATE INDEX outbox_by_subject ON outbox (subject, id);
CREATE UNIQUE INDEX one_node_leads ON nodes (leads) WHERE leads = 1;
CREATE INDEX parcels_by_commit ON parcels ("commit");
CREATE INDEX runs_by_end ON runs (ended_at) WHERE ended_at IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('decisions',2);
INSERT INTO "sqlite_sequence" VALUES('journal',64);
INSERT INTO "sqlite_sequence" VALUES('items',7);
INSERT INTO "sqlite_sequence" VALUES('outbox',5);
INSERT INTO "sqlite_sequence" VALUES('trials',3);
INSERT INTO "sqlite_sequence" VALUES('notes',4);
COMMIT;
