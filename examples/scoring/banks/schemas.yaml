# A schema's strength is the sum of w over its lemmas that occur in the piece.
# There is no stemming: list each form that should count.
- id: path
  lexicon:
    en:
      - {lemma: ferry, w: 0.8}
      - {lemma: road, w: 0.8}
      - {lemma: shore, w: 0.6}
      - {lemma: bridge, w: 0.7}
      - {lemma: across, w: 0.4}
      - {lemma: one-way, w: 0.5}
    ru:
      - {lemma: паром, w: 0.8}
      - {lemma: дорога, w: 0.8}
      - {lemma: берег, w: 0.6}
      - {lemma: мост, w: 0.7}
- id: container
  lexicon:
    en:
      - {lemma: box, w: 0.9}
      - {lemma: jar, w: 0.8}
      - {lemma: pocket, w: 0.6}
      - {lemma: drawer, w: 0.6}
    ru:
      - {lemma: коробка, w: 0.9}
      - {lemma: коробке, w: 0.9}
      - {lemma: карман, w: 0.6}
      - {lemma: кармане, w: 0.6}
- id: light
  lexicon:
    en:
      - {lemma: lantern, w: 0.8}
      - {lemma: light, w: 0.7}
      - {lemma: dawn, w: 0.7}
      - {lemma: window, w: 0.4}
    ru:
      - {lemma: фонарь, w: 0.8}
      - {lemma: свет, w: 0.7}
      - {lemma: рассвет, w: 0.7}
      - {lemma: окно, w: 0.4}
- id: weight
  lexicon:
    en:
      - {lemma: weighs, w: 0.6}
      - {lemma: heavy, w: 0.8}
      - {lemma: stone, w: 0.7}
      - {lemma: carry, w: 0.5}
    ru:
      - {lemma: весит, w: 0.6}
      - {lemma: тяжесть, w: 0.8}
      - {lemma: камень, w: 0.7}
- id: barrier
  lexicon:
    en:
      - {lemma: wall, w: 0.9}
      - {lemma: gate, w: 0.7}
      - {lemma: fence, w: 0.7}
      - {lemma: locked, w: 0.6}
    ru:
      - {lemma: стена, w: 0.9}
      - {lemma: ворота, w: 0.7}
      - {lemma: забор, w: 0.7}
- id: cycle
  lexicon:
    en:
      - {lemma: tide, w: 0.7}
      - {lemma: wheel, w: 0.7}
      - {lemma: again, w: 0.4}
      - {lemma: winter, w: 0.5}
    ru:
      - {lemma: прилив, w: 0.7}
      - {lemma: колесо, w: 0.7}
      - {lemma: снова, w: 0.4}
