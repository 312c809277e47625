<?xml version="1.0" encoding="UTF-8"?>
<Reviews>
  <Review rid="1">
    <sentences>
      <sentence id="1:0">
        <text>=😍 The crème brûlée was great.&#13;
Way too pricey.</text>
        <Opinions>
          <Opinion target="crème brûlée" category="quality" polarity="positive" from="7" to="19" expression="great" expression_from="24" expression_to="29" sentence_from="0" sentence_to="30" confidence="0.97" />
          <Opinion target="NULL" category="price" polarity="negative" from="0" to="0" expression="too pricey" expression_from="36" expression_to="46" sentence_from="32" sentence_to="47" confidence="0.88" />
        </Opinions>
        <Column name="id">00123</Column>
        <Column name="category">4,5</Column>
      </sentence>
    </sentences>
  </Review>
  <Review rid="2">
    <sentences>
      <sentence id="2:0">
        <text />
        <Opinions />
        <Column name="id">00124</Column>
        <Column name="category" />
      </sentence>
    </sentences>
  </Review>
  <Review rid="3">
    <sentences>
      <sentence id="3:0" skipped="language">
        <text>La sopa estaba muy fría</text>
        <Opinions />
        <Column name="id">00125</Column>
        <Column name="category">1</Column>
      </sentence>
    </sentences>
  </Review>
</Reviews>
