package io.dlt4j.rest;

import java.util.regex.Pattern;

/** The names by which APIs speak of their pages, as the words of an {@link Entry}. */
enum Sign {
    /** The number of all records. */
    TOTAL("total(count|(numberof)?(item|result|record|element|row|hit)s|(item|result|record)count|size|entries)"
            + "|odatacount|hydratotalitems|numfound|numbermatched|nbhits|hitcount|recordsfiltered|resultsizeestimate"),
    /** The same, though some APIs mean the records on this page, and a record may mean a sum of money. */
    LOOSE_TOTAL("total|(record|item|results?)?count|hits|num(berof)?(results|records|items)"),
    TOTAL_PAGES("(total|num|nb|numberof)pages|totalpagecount|lastpage"),
    /** The same, though a book has them too, and some APIs mean the records on this page. */
    LOOSE_PAGES("pages|pagecount"),
    /** True until the last page. */
    MORE("has(more|next)(pages?|results|items|records|data|elements)?|istruncated|exceededtransferlimit"
            + "|more(results?|records|items|data|pages|itemsincollection)?(available)?"),
    /** True on the last page. */
    LAST("(is)?last(page)?|endof(stream|records|results|data|list)"),
    /** True if records are left out. It may be about one page, so false does not end the pages. */
    CUT("(results?|was)?truncated|(is)?(partial|incomplete)(results?|data)?|timedout|terminatedearly"),
    /** False if records are still to come. It may be about a query's work, so true does not end the pages. */
    DONE("(is|job|query)?(done|completed?|finished|exhausted)|eof|nomore(results|data)?"),
    /** The number of records that are still to come. */
    REMAINING("more|remaining(item|record|result)s?(count)?|(items|records|results)remaining"),
    /** What leads to the next page. */
    NEXT(
            "(odata|hydra)?next(page|records?|batch|continuation)?"
                    + "(url|uri|link|href|path|cursor|token|offset|marker|key|number|id|start|startindex|position|skip)?|(after|older)url"),
    /** The same, though some APIs give one on the last page too. */
    CURSOR(
            "(end|after)?cursor|(search|starting)?after|continuation(token)?|continue|marker|bookmark|nextcursormark"
                    + "|(page|pagination|scroll|skip|resumption)token|scroll(id|param)|last(evaluated)?key|(sforce|query)locator"),
    /** The most records that a page has. */
    PAGE_SIZE("limit|(items)?perpage|page(size|len)|maxresults"),
    /** Where a page starts. */
    POSITION("offset|skip|start(at|index)|(current)?page(number)?"),
    /** An object that holds the others. */
    PAGING(".*(meta|pag[ei]|info|links|cursor).*|total");

    private final Pattern words;

    Sign(String words) {
        this.words = Pattern.compile(words);
    }

    boolean isCalled(String word) {
        return words.matcher(word).matches();
    }
}
