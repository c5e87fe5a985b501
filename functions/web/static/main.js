// Starts the app.

import "./settings/accounts.js";
import "./alerts.js";
import "./questions/approvals.js";
import "./inbox/badge.js";
import "./lib/changes.js";
import "./settings/channels.js";
import "./inbox/close.js";
import "./review/comments.js";
import "./editor/composer.js";
import "./review/diagrams.js";
import "./review/diffs.js";
import "./thread/download.js";
import "./questions/edit-command.js";
import "./thread/edit-post.js";
import "./inbox/filters.js";
import "./drafts/kept-words.js";
import "./keys.js";
import "./sending/marks.js";
import "./sending/push-answers.js";
import "./thread/looks.js";
import "./lib/menus.js";
import "./thread/parent-post.js";
import "./review/pictures.js";
import "./thread/post-menu.js";
import "./thread/progress.js";
import "./settings/push.js";
import "./questions/one-tap.js";
import "./drafts/reply.js";
import "./thread/seen.js";
import "./settings/subscriptions.js";
import "./settings/time-zone.js";
import "./inbox/triage.js";
import "./thread/unseen.js";
import { announce } from "./lib/dom.js";
import { openThread } from "./thread/thread.js";

if (openThread()) announce("opened", openThread());
