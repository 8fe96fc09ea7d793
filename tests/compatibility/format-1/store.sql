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
INSERT INTO "decisions" VALUES(1,1.79820103729959058763e+09,'kill','broker','broker','Nobody wanted it','person',0);
INSERT INTO "decisions" VALUES(2,1.79820104517729687692e+09,'answer','shop','Ask which currency?','Euros','person',1);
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
INSERT INTO "heartbeats" VALUES('node-000000','lookout','monitor',1.79820103739330172535e+09,1.79820116739330172535e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','planner','producer',1.79820103854573106762e+09,1.79820116854573106759e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','triage','consumer',1.79820103854960203172e+09,1.79820200854960203168e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','dev-claim-loop','consumer',1.79820103883335828784e+09,1.79820200883335828785e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','keeper','consumer',1.79820103884154152869e+09,1.79820113884154152866e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','checker','consumer',1.79820103885661578173e+09,1.79820140885661578183e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','gatekeeper','consumer',1.79820103889811205863e+09,1.7982014088981120586e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','merger','consumer',1.79820103890597057338e+09,1.79820140890597057348e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','ticker','consumer',1.79820103944353365901e+09,1.79820140944353365898e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','failed-recycler','consumer',1.79820103944855952263e+09,1.79820470944855952261e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','unblocker','consumer',1.79820103946320962906e+09,1.79820470946320962908e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','housekeeper','monitor',1.79820103949617123603e+09,1.79820470949617123605e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','bookkeeper','monitor',1.79820103950563406946e+09,1.79820470950563406943e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','reckoner','monitor',1.79820103952046775816e+09,1.79820470952046775818e+09,'');
INSERT INTO "heartbeats" VALUES('node-000000','courier','consumer',1.79820103952426958086e+09,1.79820116952426958083e+09,'');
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
INSERT INTO "items" VALUES(1,'shop','Add a cart','','roadmap','planner','roadmap:add-a-cart',1,1.79820103853812456127e+09,'done',1.7982010434241521359e+09,'implement',11,'landed','773ecc74b66014e2caa29af74d9ea85f0e3e5cb4',0,'roadmap:add-a-cart',1,0,1,0,'["dev"]','[]',0,'[]','[]',0,0,NULL,'','',NULL,1,'2b74bc4cc735075f801aca47e2cb9988b28fb42e','2b74bc4cc735075f801aca47e2cb9988b28fb42e','dev','[]',1,NULL,'2b74bc4cc735075f801aca47e2cb9988b28fb42e','2b74bc4cc735075f801aca47e2cb9988b28fb42e',NULL,0,NULL,'773ecc74b66014e2caa29af74d9ea85f0e3e5cb4');
INSERT INTO "items" VALUES(2,'shop','Add search, naïvely','','roadmap','planner','roadmap:add-search-naïvely',1,1.79820103854183363911e+09,'gate',1.79820104132951426507e+09,'implement',7,'green','',0,'roadmap:add-search-naïvely',1,0,0,0,'["dev"]','[]',0,'[]','[]',0,0,NULL,'','',NULL,1,'816f496fc353253d9c6a3a63a9e7cab82e825190','816f496fc353253d9c6a3a63a9e7cab82e825190','dev','[]',2,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(3,'shop','Ask which currency','','person','person','person:d27c81b58d1267c1',1,1.79820104151864957808e+09,'gate',1.79820104707402491565e+09,'implement',12,'green','',1,NULL,1,0,0,0,'["dev"]','[]',0,'[]','[]',0,0,NULL,'','',NULL,1,'1a7aed98cb19d4d9bab7a0b5fe555bd3429f1619','1a7aed98cb19d4d9bab7a0b5fe555bd3429f1619','dev','[]',3,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(4,'shop','Ask which tax','','person','person','person:eb1adeb81e02990e',1,1.79820104157180380823e+09,'blocked/decision',1.79820104466300702099e+09,'implement',5,'needs-decision','Ask which tax?',1,NULL,1,0,0,0,'["dev"]','[]',0,'[]','[]',0,0,NULL,'Ask which tax?','Both',NULL,1,'15029fb855051a4ffed1e520a47703c8037e6b5a','15029fb855051a4ffed1e520a47703c8037e6b5a','dev','[]',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(5,'shop','Fail at once','','person','person','person:fe07074e6eefe1b2',1,1.79820104161850333212e+09,'failed/implement',1.7982010440620377064e+09,'implement',4,'agent-failed','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1',1,NULL,1,0,0,0,'["dev"]','[]',0,'[]','[]',1,0,NULL,'','',NULL,1,NULL,NULL,'dev','[]',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(6,'shop','Wait for later','','person','person','person:fda80bfc122494c6',1,1.79820104167413425443e+09,'ready',1.79820104230930328365e+09,'implement',4,'routed','to dev, to implement',1,NULL,1,0,0,0,'["dev"]','["person"]',0,'[2]','[]',0,0,NULL,'','',NULL,1,NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "items" VALUES(7,'shop','Drop this','','person','person','person:d8b0d6fef42a781a',1,1.79820104172595787044e+09,'cancelled',1.79820104194862556462e+09,'implement',2,'cancelled','',1,NULL,1,0,0,0,'[]','[]',0,'[]','[]',0,0,NULL,'','',NULL,1,NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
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
INSERT INTO "journal" VALUES(1,1798201037.29984,'decision','broker','kill','person','Nobody wanted it','broker',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(2,1.79820103808838915827e+09,'roadmap-skip','shop/"Publish the report"','publish-gated','planner','only a person may start it (publish)','shop',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(3,1.79820103834620618815e+09,'roadmap-skip','broker/"Add paid features"','product-killed','planner','see decision log','broker',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(4,1.79820103853879380232e+09,'filed','1','roadmap','planner','Add a cart','shop',1,NULL,NULL,'ready');
INSERT INTO "journal" VALUES(5,1.79820103854217076301e+09,'filed','2','roadmap','planner','Add search, naïvely','shop',2,NULL,NULL,'ready');
INSERT INTO "journal" VALUES(6,1.7982010387190122604e+09,'spawned','1','implement','dev-claim-loop','dev','shop',1,'7c5d1cf9e9c92cec',NULL,NULL);
INSERT INTO "journal" VALUES(7,1.79820103871989965442e+09,'transition','1','claimed','dev-claim-loop','by dev, to implement','shop',1,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(8,1.79820103876192617414e+09,'spawned','2','implement','dev-claim-loop','dev','shop',2,'1079ea5d906e731f',NULL,NULL);
INSERT INTO "journal" VALUES(9,1.79820103876231813426e+09,'transition','2','claimed','dev-claim-loop','by dev, to implement','shop',2,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(10,1.79820103933644080164e+09,'roadmap-written','broker','strike','ticker','Strike the milestones of a killed product','broker',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(11,1.79820103950389623649e+09,'pinned','fleet@1','scope','bookkeeper','broker, shop',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(12,1.79820104005770015718e+09,'transition','1','implemented','keeper','','shop',1,NULL,'picked-up','checking');
INSERT INTO "journal" VALUES(13,1.798201040058237791e+09,'ended','1','implemented','keeper','','shop',1,'7c5d1cf9e9c92cec',NULL,NULL);
INSERT INTO "journal" VALUES(14,1.79820104028218698505e+09,'transition','2','implemented','keeper','','shop',2,NULL,'picked-up','checking');
INSERT INTO "journal" VALUES(15,1.79820104029847836497e+09,'ended','2','implemented','keeper','','shop',2,'1079ea5d906e731f',NULL,NULL);
INSERT INTO "journal" VALUES(16,1.79820104057390618319e+09,'spawned','1','check','checker','dev','shop',1,'f0c2716f2ede9b57',NULL,NULL);
INSERT INTO "journal" VALUES(17,1.79820104075402474401e+09,'spawned','2','check','checker','dev','shop',2,'695364bd36ca803d',NULL,NULL);
INSERT INTO "journal" VALUES(18,1.79820104126509404179e+09,'ended','1','ok','keeper','','shop',1,'f0c2716f2ede9b57',NULL,NULL);
INSERT INTO "journal" VALUES(19,1.79820104128360557559e+09,'ended','2','ok','keeper','','shop',2,'695364bd36ca803d',NULL,NULL);
INSERT INTO "journal" VALUES(20,1.79820104130829548833e+09,'transition','1','green','checker','','shop',1,NULL,'checking','gate');
INSERT INTO "journal" VALUES(21,1.79820104132997679712e+09,'transition','2','green','checker','','shop',2,NULL,'checking','gate');
INSERT INTO "journal" VALUES(22,1.79820104136103153229e+09,'waiting','1','awaits-approval','gatekeeper','it is green, and waits for a person''s word',NULL,1,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(23,1.79820104136135339731e+09,'waiting','2','awaits-approval','gatekeeper','it is green, and waits for a person''s word',NULL,2,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(24,1.79820104153186178207e+09,'filed','3','person','person','Ask which currency','shop',3,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(25,1.79820104157288694385e+09,'filed','4','person','person','Ask which tax','shop',4,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(26,1.79820104161974024777e+09,'filed','5','person','person','Fail at once','shop',5,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(27,1.79820104167678427699e+09,'filed','6','person','person','Wait for later','shop',6,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(28,1.79820104173534035677e+09,'filed','7','person','person','Drop this','shop',7,NULL,NULL,'triage-request');
INSERT INTO "journal" VALUES(29,1.79820104179593205457e+09,'changed','6','held','person','person: nothing is dispatched','shop',6,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(30,1.79820104185275554654e+09,'changed','6','after','person','2','shop',6,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(31,1.7982010419599761963e+09,'transition','7','cancelled','person','','shop',7,NULL,'triage-request','cancelled');
INSERT INTO "journal" VALUES(32,1.7982010420686578751e+09,'transition','1','approved','person','2b74bc4cc735075f801aca47e2cb9988b28fb42e','shop',1,NULL,'gate','approved');
INSERT INTO "journal" VALUES(33,1.79820104228827333447e+09,'transition','3','routed','triage','to dev, to implement','shop',3,NULL,'triage-request','ready');
INSERT INTO "journal" VALUES(34,1.79820104229092335703e+09,'transition','4','routed','triage','to dev, to implement','shop',4,NULL,'triage-request','ready');
INSERT INTO "journal" VALUES(35,1.79820104230163049698e+09,'transition','5','routed','triage','to dev, to implement','shop',5,NULL,'triage-request','ready');
INSERT INTO "journal" VALUES(36,1.79820104230971288677e+09,'transition','6','routed','triage','to dev, to implement','shop',6,NULL,'triage-request','ready');
INSERT INTO "journal" VALUES(37,1.79820104243809127803e+09,'spawned','3','implement','dev-claim-loop','dev','shop',3,'d26b65287ea26b19',NULL,NULL);
INSERT INTO "journal" VALUES(38,1798201042.43879,'transition','3','claimed','dev-claim-loop','by dev, to implement','shop',3,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(39,1.79820104253630971913e+09,'spawned','4','implement','dev-claim-loop','dev','shop',4,'e7712210f46af606',NULL,NULL);
INSERT INTO "journal" VALUES(40,1.79820104253713345526e+09,'transition','4','claimed','dev-claim-loop','by dev, to implement','shop',4,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(41,1.79820104268188476559e+09,'spawned','5','implement','dev-claim-loop','dev','shop',5,'12dde9fcc979e049',NULL,NULL);
INSERT INTO "journal" VALUES(42,1.79820104274085831646e+09,'transition','5','claimed','dev-claim-loop','by dev, to implement','shop',5,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(43,1.79820104279785752295e+09,'waiting','6','held','dev-claim-loop','a person holds it',NULL,6,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(44,1.7982010434245910644e+09,'transition','1','landed','merger','773ecc74b66014e2caa29af74d9ea85f0e3e5cb4','shop',1,NULL,'approved','done');
INSERT INTO "journal" VALUES(45,1.79820104342483687394e+09,'merged','1','landed','merger','2b74bc4cc735075f801aca47e2cb9988b28fb42e as 773ecc74b66014e2caa29af74d9ea85f0e3e5cb4','shop',1,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(46,1.79820104406253194811e+09,'transition','5','agent-failed','keeper','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1','shop',5,NULL,'picked-up','failed/implement');
INSERT INTO "journal" VALUES(47,1.79820104406280422207e+09,'ended','5','agent-failed','keeper','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1','shop',5,'12dde9fcc979e049',NULL,NULL);
INSERT INTO "journal" VALUES(48,1.79820104414861822129e+09,'waiting','5','agent-failed','failed-recycler','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1. It returns to triage at 2026-12-25T16:17:24Z',NULL,5,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(49,1.79820104451893806457e+09,'transition','3','needs-decision','keeper','Ask which currency?','shop',3,NULL,'picked-up','blocked/decision');
INSERT INTO "journal" VALUES(50,1.79820104453322887421e+09,'ended','3','needs-decision','keeper','Ask which currency?','shop',3,'d26b65287ea26b19',NULL,NULL);
INSERT INTO "journal" VALUES(51,1.79820104467185783387e+09,'transition','4','needs-decision','keeper','Ask which tax?','shop',4,NULL,'picked-up','blocked/decision');
INSERT INTO "journal" VALUES(52,1.79820104467249083524e+09,'ended','4','needs-decision','keeper','Ask which tax?','shop',4,'e7712210f46af606',NULL,NULL);
INSERT INTO "journal" VALUES(53,1.79820104470412683479e+09,'waiting','3','needs-decision','unblocker','Ask which currency? (tried: Both)',NULL,3,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(54,1.79820104470636367801e+09,'waiting','4','needs-decision','unblocker','Ask which tax? (tried: Both)',NULL,4,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(55,1.79820104517753076556e+09,'decision','Ask which currency?','answer','person','Euros','shop',NULL,NULL,NULL,NULL);
INSERT INTO "journal" VALUES(56,1.79820104517813897132e+09,'transition','3','answered','person','Euros','shop',3,NULL,'blocked/decision','ready');
INSERT INTO "journal" VALUES(57,1.79820104540363144875e+09,'spawned','3','implement','dev-claim-loop','dev','shop',3,'78d5b8566a9dc462',NULL,NULL);
INSERT INTO "journal" VALUES(58,1.79820104541303706167e+09,'transition','3','claimed','dev-claim-loop','by dev, to implement','shop',3,NULL,'ready','picked-up');
INSERT INTO "journal" VALUES(59,1.79820104637631702419e+09,'transition','3','implemented','keeper','','shop',3,NULL,'picked-up','checking');
INSERT INTO "journal" VALUES(60,1.79820104637703585617e+09,'ended','3','implemented','keeper','','shop',3,'78d5b8566a9dc462',NULL,NULL);
INSERT INTO "journal" VALUES(61,1.79820104647085189817e+09,'spawned','3','check','checker','dev','shop',3,'2f31c5ceeb3e2b2b',NULL,NULL);
INSERT INTO "journal" VALUES(62,1.79820104703774666789e+09,'ended','3','ok','keeper','','shop',3,'2f31c5ceeb3e2b2b',NULL,NULL);
INSERT INTO "journal" VALUES(63,1.79820104707457089428e+09,'transition','3','green','checker','','shop',3,NULL,'checking','gate');
INSERT INTO "journal" VALUES(64,1.79820104714770412444e+09,'waiting','3','awaits-approval','gatekeeper','it is green, and waits for a person''s word',NULL,3,NULL,NULL,NULL);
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
INSERT INTO "notes" VALUES(1,5,1.7982010440620377064e+09,'failure','implement: `case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1','keeper');
INSERT INTO "notes" VALUES(2,3,1.79820104451828885082e+09,'question','Ask which currency?
Tried: Both','keeper');
INSERT INTO "notes" VALUES(3,4,1.79820104466300702099e+09,'question','Ask which tax?
Tried: Both','keeper');
INSERT INTO "notes" VALUES(4,3,1.79820104517770814897e+09,'answer','Question: Ask which currency?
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
INSERT INTO "products" VALUES('shop','/srv/factory/shop','main','773ecc74b66014e2caa29af74d9ea85f0e3e5cb4');
INSERT INTO "products" VALUES('broker','/srv/factory/broker','main','5ec1d57e3f91ce013ed076a72f8557fb3305be79');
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
INSERT INTO "reasons" VALUES('planner','shop/"Publish the report"','publish-gated','only a person may start it (publish)','headrace pull shop ''Publish the report''','gated',1.79820103854368162151e+09,'');
INSERT INTO "reasons" VALUES('gatekeeper','2','awaits-approval','it is green, and waits for a person''s word','headrace approve 2@816f496fc353','approval',1.79820104136135339731e+09,'');
INSERT INTO "reasons" VALUES('dev-claim-loop','6','held','a person holds it','headrace release 6',NULL,1.79820104279785752295e+09,'');
INSERT INTO "reasons" VALUES('failed-recycler','5','agent-failed','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1. It returns to triage at 2026-12-25T16:17:24Z','headrace retry 5',NULL,1.79820104414861822129e+09,'');
INSERT INTO "reasons" VALUES('unblocker','4','needs-decision','Ask which tax? (tried: Both)','headrace answer 4 TEXT','decision',1.79820104470636367801e+09,'');
INSERT INTO "reasons" VALUES('gatekeeper','3','awaits-approval','it is green, and waits for a person''s word','headrace approve 3@1a7aed98cb19','approval',1.79820104714770412444e+09,'');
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
INSERT INTO "runs" VALUES('7c5d1cf9e9c92cec','node-000000','agent','shop','aae1158502c23c7b9f7f15fc04c6c0bb6522d375',1.79820103870893907549e+09,1,'dev',NULL,NULL,'implement','headrace/1',NULL,NULL,'',0,NULL,1.79820103976923823356e+09,'ok','implemented','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('1079ea5d906e731f','node-000000','agent','shop','aae1158502c23c7b9f7f15fc04c6c0bb6522d375',1.79820103876176285743e+09,2,'dev',NULL,NULL,'implement','headrace/2',NULL,NULL,'',0,NULL,1.79820104010266041752e+09,'ok','implemented','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('f0c2716f2ede9b57','node-000000','check','shop','773ecc74b66014e2caa29af74d9ea85f0e3e5cb4',1.79820104057319307333e+09,1,'dev',NULL,1,NULL,NULL,NULL,NULL,'',0,NULL,1.79820104124809694284e+09,'ok','ok','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('695364bd36ca803d','node-000000','check','shop','4da206ac6e35b962eee3b8fa4d69277b140f2b76',1.79820104075335097308e+09,2,'dev',NULL,2,NULL,NULL,NULL,NULL,'',0,NULL,1.79820104127212476727e+09,'ok','ok','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('d26b65287ea26b19','node-000000','agent','shop','aae1158502c23c7b9f7f15fc04c6c0bb6522d375',1.79820104243483924865e+09,3,'dev',NULL,NULL,'implement','headrace/3',NULL,NULL,'',0,NULL,1.79820104439266347882e+09,'ok','needs-decision','Ask which currency?',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('e7712210f46af606','node-000000','agent','shop','aae1158502c23c7b9f7f15fc04c6c0bb6522d375',1.79820104253585171701e+09,4,'dev',NULL,NULL,'implement','headrace/4',NULL,NULL,'',0,NULL,1.79820104454580926896e+09,'ok','needs-decision','Ask which tax?',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('12dde9fcc979e049','node-000000','agent','shop','aae1158502c23c7b9f7f15fc04c6c0bb6522d375',1.79820104268163609506e+09,5,'dev',NULL,NULL,'implement','headrace/5',NULL,NULL,'',0,NULL,1.79820104402152109151e+09,'failed','agent-failed','`case $HEADRACE_TITLE in Ask*) grep -q Answer: "$HEADRACE_PROMPT" || headrace report blocked --on decision --need "$HEADRACE_TITLE?" --tried Both;; Fail*) exit 1;; esac echo "$HEADRACE_TITLE" >> "item…` exited 1',1,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('78d5b8566a9dc462','node-000000','agent','shop','eefa8b5aa7b64a2e546b20db9aee2fb7983dca66',1.79820104540117335321e+09,3,'dev',NULL,NULL,'implement','headrace/3',NULL,NULL,'',4,NULL,1.79820104621296119684e+09,'ok','implemented','',0,NULL,0,0,NULL,0);
INSERT INTO "runs" VALUES('2f31c5ceeb3e2b2b','node-000000','check','shop','a0e930cf5e3e2225fc9af03a168dd758f1308d03',1.7982010464661071301e+09,3,'dev',NULL,3,NULL,NULL,NULL,NULL,'',0,NULL,1.79820104702356576924e+09,'ok','ok','',0,NULL,0,0,NULL,0);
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
INSERT INTO "scopes" VALUES('fleet',1,1.79820103950373435023e+09);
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
INSERT INTO "trials" VALUES(1,'shop',1,'2b74bc4cc735075f801aca47e2cb9988b28fb42e','aae1158502c23c7b9f7f15fc04c6c0bb6522d375','773ecc74b66014e2caa29af74d9ea85f0e3e5cb4','948f67e6d3073d3f',1.79820104055309271809e+09);
INSERT INTO "trials" VALUES(2,'shop',2,'816f496fc353253d9c6a3a63a9e7cab82e825190','aae1158502c23c7b9f7f15fc04c6c0bb6522d375','4da206ac6e35b962eee3b8fa4d69277b140f2b76','948f67e6d3073d3f',1798201040.73832);
INSERT INTO "trials" VALUES(3,'shop',3,'1a7aed98cb19d4d9bab7a0b5fe555bd3429f1619','773ecc74b66014e2caa29af74d9ea85f0e3e5cb4','a0e930cf5e3e2225fc9af03a168dd758f1308d03','948f67e6d3073d3f',1.79820104645478320119e+09);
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
