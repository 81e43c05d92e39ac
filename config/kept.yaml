# Where everyday things are kept, model-labelled. Training adds it to what generated houses show, so
# that the policy has a guess for names that they lack. A thing may stand under several rooms.
bathroom: [bathroom, toilet, bathtub, shower, sink, faucet, towel, toothbrush, toothpaste, soap,
  shampoo, razor, hair dryer, toilet paper, toilet brush, bath mat, mirror, scale, comb, medicine,
  tissue box]
bedroom: [bedroom, bed, nightstand, wardrobe, dresser, pillow, blanket, alarm clock, clothes,
  slippers, teddy bear, doll, crib, jewellery, lamp, phone, charger, glasses, book, mirror, curtain,
  wallet, suitcase, toy]
closet: [closet, hanger, clothes, coat, suitcase, shoes, hat, vacuum cleaner, ironing board]
dining room: [dining room, table, chair, chandelier, candle, plate, wine glass, napkin, vase,
  fruit bowl, wine bottle]
hallway: [hallway, stairs, railing, keys, umbrella, coat, coat rack, shoes, doormat, mail, bag,
  backpack, picture, fire extinguisher, hat, wallet]
kitchen: [kitchen, refrigerator, oven, stove, microwave, dishwasher, kettle, toaster, coffee maker,
  blender, frying pan, saucepan, knife, spoon, fork, plate, bowl, mug, cup, bottle, banana, apple,
  bread, milk, cereal, paper towel, cutting board, sponge, sink, faucet, counter, cupboard, stool,
  trash can, scissors, keys]
living room: [living room, sofa, couch, armchair, coffee table, television, remote control, cushion,
  fireplace, piano, guitar, speaker, game controller, magazine, book, bookshelf, rug, potted plant,
  picture, ottoman, statue, clock, lamp, phone, glasses, toy, blanket, candle, curtain, headphones]
office: [office, desk, office chair, laptop, computer, monitor, keyboard, computer mouse, printer,
  pen, notebook, stapler, folder, filing cabinet, book, bookshelf, calculator, headphones, charger,
  scissors]
utility room: [laundry room, washing machine, tumble dryer, laundry basket, detergent, iron,
  ironing board, mop, broom, bucket, vacuum cleaner, toolbox, hammer, screwdriver, ladder, boiler]
other: [garage, patio, garden, gym, car, swimming pool, barbecue, treadmill, dumbbell, pool table,
  lawn mower, bicycle, tree]
