// Mistakes in a chart's elements, attributes, ids and targets.
#include "compiler/loading.hpp"

namespace strata::test {
namespace {

TEST(Structure, ReadsLikeACompiler) {
  const auto chart = load_text(
      document("<state id='Jump'>\n  <transition target='Jmup'/></state>\n"), "player.scxml");
  EXPECT_EQ(chart.report(),
            "player.scxml:3:23: error: no state 'Jmup'; did you mean 'Jump'? [unknown-target]\n"
            "    <transition target='Jmup'/></state>\n"
            "                        ^\n");
}

TEST(Structure, ReportsEverythingInOrderOfPosition) {
  EXPECT_THAT(codes(load_text(document(R"(
      <state id='A'><transition cond='x or y' target='Z' game:after='3'/></state>
      <stat/><state id='A'/>)"))),
              ElementsAre("unknown-variable", "unknown-variable", "unknown-target", "bad-duration",
                          "unknown-element", "duplicate-id"));
}

TEST(Structure, ElementsAndAttributes) {
  expect_each(
      document("<state id='A'>%</state>"),
      {
          {"@<onEntry/>", "unknown-element", "did you mean 'onentry'?"},
          {"@<game:modfy/>", "unknown-element", "did you mean 'game:modify'?"},
          {"@<modify/>", "unknown-element", "did you mean 'game:modify'?"},
          {"<transition target='A' @condition='x'/>", "unknown-attribute", "did you mean 'cond'?"},
          {"<transition event='e' @tagret='A'/>", "unknown-attribute", "did you mean 'target'?"},
          {"<transition target='A' @after='1s'/>", "unknown-attribute",
           "did you mean 'game:after'?"},
          {"<transition target='A' @game:coldown='1s'/>", "unknown-attribute", "'game:cooldown'?"},
          {"<state @game:behavior='B'/>", "unknown-attribute", "'game:behaviour'?"},
          {"<state @game:colour='red'/>", "unknown-attribute"},
          {"@<raise event='e'/>", "illegal-nesting", "it belongs in <transition>, <onentry>"},
          {"<parallel>@<final/></parallel>", "illegal-nesting"},
          {"<final>@<transition target='A'/></final>", "illegal-nesting"},
          {"<final><donedata/>@<donedata/></final>", "illegal-nesting", "only one"},
          {"<onexit><if cond='true'><else/>@<elseif cond='true'/></if></onexit>",
           "illegal-nesting"},
          {"@<invoke/>", "missing-attribute", "'src'"},
          {"<onexit>@<raise/></onexit>", "missing-attribute", "needs 'event'"},
          {"<onexit>@<send/></onexit>", "missing-attribute"},
          {"<onexit>@<cancel/></onexit>", "missing-attribute", "'sendid' or 'sendidexpr'"},
          {"<transition game:after='1s' game:afterexpr='@1'/>", "conflicting-attributes"},
          {"<onexit><send event='e' eventexpr='@\"e\"'/></onexit>", "conflicting-attributes"},
          {"<onexit><send event='e' target='@#_internal' delay='1s'/></onexit>",
           "conflicting-attributes"},
          {"<final><donedata><param name='n' expr='1'/>@<content>1</content></donedata></final>",
           "conflicting-attributes"},
          {"<transition event='e' type='@Internal'/>", "bad-value", "did you mean 'internal'?"},
          {"<transition event='e' game:consume='@yes'/>", "bad-value", "'false' or 'true'"},
          {"<transition game:after='@200'/>", "bad-duration", "'200ms' or '200s'"},
          {"<transition game:every='@0ms'/>", "bad-duration", "longer than 0"},
          {"<transition game:every='@pace'/>", "bad-duration", "use 'game:everyexpr'"},
          {"<transition event='e' game:every='@1s'/>", "conflicting-attributes", "game:cooldown"},
          {"<transition game:after='1s' game:every='@1s'/>", "conflicting-attributes", "not both"},
          {"<transition game:after='@1,5s'/>", "bad-duration", "did you mean '1.5s'?"},
          {"<transition game:after='@wind_up'/>", "bad-duration", "'game:afterexpr'"},
          {"<transition event='e' game:cooldown='@-1s'/>", "bad-duration"},
          {"<state id='@Wall Slide'/>", "bad-name"},
          {"<onexit><raise event='@hit.*'/></onexit>", "bad-name", "pattern"},
          {"<final id='@A'/>", "duplicate-id", "at line 2"},
      });
}

TEST(Structure, TargetsInitialsAndHistories) {
  expect_each(
      document("<state id='A'>%<state id='B'/><state id='C'/></state>"
               "<parallel id='P'><state id='L'/><state id='R'><state id='R1'/></state>"
               "<history id='PH'><transition target='L R'/></history></parallel>"),
      {
          {"<transition target='L @r1'/>", "unknown-target", "did you mean 'R1'?"},
          {"<transition target='@B C'/>", "incompatible-targets", "cannot be active together"},
          {"<transition target='@R1 L R'/>", "incompatible-targets", "'R' and 'R1' overlap"},
          {"<transition target='@L L'/>", "incompatible-targets"},
          {"<transition target='@L PH'/>", "incompatible-targets"},
          {"<state initial='@B'><state/></state>", "bad-initial", "not inside"},
          {"<state initial='@B'/>", "bad-initial", "no child states"},
          {"@<initial/>", "bad-initial", "needs a <transition>"},
          {"<initial><transition event='@e' target='B'/></initial>", "bad-initial", "'event'"},
          {"<state initial='D'>@<initial><transition target='D'/></initial><state id='D'/></state>",
           "bad-initial", "not both"},
          {"<history><transition target='@L'/></history>", "bad-history", "not inside 'A'"},
          {"<history><transition target='@A'/></history>", "bad-history"},
          {"<history><transition target='B'/>@<transition target='C'/></history>", "bad-history"},
          {"@<history id='H'><transition target='H'/></history>", "bad-history", "leads back"},
          {"<state>@<history/></state>", "bad-history", "no child states"},
      });
}

TEST(Structure, WholeDocuments) {
  expect_each("%", {
                       {"@", "malformed-xml", "no XML element"},
                       {"@hello", "malformed-xml"},
                       {"<a/>@<b/>", "malformed-xml", "outside"},
                       {"<scxml>\n<state>\n<transition event='e'>\n@</state></scxml>",
                        "malformed-xml", "<transition> of line 3 is still open"},
                       {"<scxml>\n<state/>\n@", "malformed-xml", "<scxml> of line 1 is still open"},
                       {"<scxml/>@</state>", "malformed-xml", "closes nothing"},
                       {"@<html/>", "not-scxml", "not <html>"},
                       {"@<scxml xmlns='urn:other'/>", "not-scxml", "urn:other"},
                   });
  expect_each(document("%"), {
                                 {"<state id='A' @id='B'/>", "malformed-xml", "twice"},
                                 {"<state><onexit><log label='a@&nbsp;b'/></onexit></state>",
                                  "malformed-xml", "&nbsp;"},
                                 {"<state @viz:x='1'/>", "undeclared-prefix", "xmlns:viz"},
                             });
  expect_only(Severity::error, '@' + document(""), "no-states", "");
}

TEST(Structure, Warnings) {
  expect_each(
      document("<state id='A'>%<state id='B'/></state>"),
      {
          {"@<history/>", "history-without-default"},
          {"<state @colour='red'/>", "ignored-attribute"},
          {"@<state xmlns=''/>", "missing-xmlns"},
          {"<state xmlns:g='@urn:strata:games'/>", "misspelt-namespace", "'urn:strata:game'"},
          {"<onentry>\n  @play()</onentry>", "stray-text", "<script>"},
          {"<transition cond='true @&& false'/>", "unescaped-character", "&amp;"},
          {"<transition event='a @hit*'/>", "bad-descriptor"},
          {"<onexit><send event='e' target='@parent'/></onexit>", "bad-send-target", "#_parent"},
          {"<onexit><send event='e' "
           "type='@http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor'/></onexit>",
           "unsupported-send-type", "out of scope"},
      },
      Severity::warning);
  expect_each("%<state/></scxml>",
              {
                  {"@<scxml version='1.0'>", "missing-xmlns"},
                  {"@<scxml xmlns='http://www.w3.org/2005/07/scxml'>", "bad-version"},
                  {"<scxml xmlns='http://www.w3.org/2005/07/scxml' version='@1.1'>", "bad-version"},
              },
              Severity::warning);
  expect_each(document("<state><transition cond='$x/y'/></state>", "datamodel='%'"),
              {
                  {"@xpath", "unsupported-datamodel", "out of scope"},
                  {"@ECMAScript", "unsupported-datamodel", "did you mean 'ecmascript'?"},
              },
              Severity::warning);
}

TEST(Structure, IgnoreSilencesWarningsOfOneElement) {
  const Chart chart = clean(document(
      "<state><history id='H' game:ignore='unused history-without-default'/><state/></state>"));
  EXPECT_TRUE(detail::data_of(chart).silenced(state_of(chart, "H").place, "unused"));
  EXPECT_FALSE(detail::data_of(chart).silenced(chart.state_info(3).place, "unused"));
  expect_only(Severity::warning,
              document("<state game:ignore='history-without-default'>@<history/><state/></state>"),
              "history-without-default", "");
  expect_only(Severity::error,
              document("<state><transition game:ignore='unknown-target' target='@X'/></state>"),
              "unknown-target", "");
}

TEST(Structure, TakesAnyPrefixAndIgnoresEditors) {
  const Chart chart = clean(R"(
    <s:scxml xmlns:s='http://www.w3.org/2005/07/scxml' xmlns:g='urn:strata:game' version='1.0'
             xmlns:qt='http://www.qt.io/2015/02/scxml-ext' xmlns:game='urn:mine' qt:editorversion='4'>
      <s:state id=' A ' g:behaviour='Walk' game:behaviour='other' xml:lang='en'>
        <game:notes><s:nonsense/></game:notes>
        <s:transition event='' cond='' target='A'>
          <qt:editorinfo movePoint='1;2'/><game:shake power='2'> hard </game:shake>
        </s:transition>
      </s:state>
    </s:scxml>)");
  EXPECT_EQ(state_of(chart, "A").behaviour, "Walk");
  ASSERT_EQ(detail::data_of(chart).custom_elements.size(), 1U);
  const detail::CustomElement& shake = detail::data_of(chart).custom_elements[0];
  EXPECT_EQ(shake.xml_namespace + ' ' + shake.name + ' ' + shake.text, "urn:mine shake hard");
  EXPECT_THAT(shake.attributes, ElementsAre(testing::Pair("power", "2")));
}

}  // namespace
}  // namespace strata::test
