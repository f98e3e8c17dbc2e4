"""The names of CIFAR's classes, in label order."""

from pipeline_sim.core.words import Text

# fmt: off
CIFAR10_NAMES = (
    Text("airplane"), Text("automobile"), Text("bird"), Text("cat"), Text("deer"),
    Text("dog"), Text("frog"), Text("horse"), Text("ship"), Text("truck"),
)
CIFAR100_NAMES = (
    Text("apple"), Text("aquarium fish"), Text("baby"), Text("bear"), Text("beaver"),
    Text("bed"), Text("bee"), Text("beetle"), Text("bicycle"), Text("bottle"),
    Text("bowl"), Text("boy"), Text("bridge"), Text("bus"), Text("butterfly"),
    Text("camel"), Text("can"), Text("castle"), Text("caterpillar"), Text("cattle"),
    Text("chair"), Text("chimpanzee"), Text("clock"), Text("cloud"), Text("cockroach"),
    Text("couch"), Text("crab"), Text("crocodile"), Text("cup"), Text("dinosaur"),
    Text("dolphin"), Text("elephant"), Text("flatfish"), Text("forest"), Text("fox"),
    Text("girl"), Text("hamster"), Text("house"), Text("kangaroo"), Text("keyboard"),
    Text("lamp"), Text("lawn mower"), Text("leopard"), Text("lion"), Text("lizard"),
    Text("lobster"), Text("man"), Text("maple tree"), Text("motorcycle"), Text("mountain"),
    Text("mouse"), Text("mushroom"), Text("oak tree"), Text("orange"), Text("orchid"),
    Text("otter"), Text("palm tree"), Text("pear"), Text("pickup truck"), Text("pine tree"),
    Text("plain"), Text("plate"), Text("poppy"), Text("porcupine"), Text("possum"),
    Text("rabbit"), Text("raccoon"), Text("ray"), Text("road"), Text("rocket"),
    Text("rose"), Text("sea"), Text("seal"), Text("shark"), Text("shrew"),
    Text("skunk"), Text("skyscraper"), Text("snail"), Text("snake"), Text("spider"),
    Text("squirrel"), Text("streetcar"), Text("sunflower"), Text("sweet pepper"), Text("table"),
    Text("tank"), Text("telephone"), Text("television"), Text("tiger"), Text("tractor"),
    Text("train"), Text("trout"), Text("tulip"), Text("turtle"), Text("wardrobe"),
    Text("whale"), Text("willow tree"), Text("wolf"), Text("woman"), Text("worm"),
)
# fmt: on
