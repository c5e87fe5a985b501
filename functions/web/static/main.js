// Starts the app.

import "./accounts.js";
import "./alerts.js";
import "./approvals.js";
import "./badge.js";
import "./changes.js";
import "./channels.js";
import "./closing.js";
import "./composer.js";
import "./download.js";
import "./editing.js";
import "./filters.js";
import "./kept-words.js";
import "./keys.js";
import "./looking.js";
import "./menus.js";
import "./post-menu.js";
import "./push.js";
import "./questions.js";
import "./reply.js";
import "./seen.js";
import "./subscriptions.js";
import "./triage.js";
import "./unseen.js";
import { announce } from "./dom.js";
import { openThread } from "./thread.js";

if (openThread()) announce("opened", openThread());
